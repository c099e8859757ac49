"""Copying a project's entries to the global echoes."""

from dataclasses import dataclass

from echokeep.api.entries import Entry
from echokeep.api.messages import Request


@dataclass
class Candidates:
    domain: str
    candidates: list[Entry]
    limit: int


class ListCandidates(Request[Candidates], operation="elevate.candidates"):
    project: str
    domain: str | None = None


@dataclass
class Elevated:
    domain: str
    elevated: list[str]  # titles
    skipped: list[str]
    total: int  # elevated entries in the global file, these included
    written: bool  # False if that total is uncomfortable and nobody has agreed to it yet


class Elevate(Request[Elevated], operation="elevate"):
    project: str
    domain: str
    ids: list[str]
    past_limit: bool = False

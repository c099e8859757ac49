"""Levelset reports and checkpoints."""

from dataclasses import dataclass
from typing import Literal

from echokeep.api.messages import Request

ReportTier = Literal[1, 2, 3]


@dataclass
class NewReport:
    path: str


class StartReport(Request[NewReport], operation="levelset.new"):
    project: str
    conversation: str | None = None
    tier: ReportTier | None = None
    role: str = ""


@dataclass
class ReportCheck:
    ok: bool
    path: str
    conversation: str
    tier: int | None
    missing_fields: list[str]
    missing_sections: list[str]
    empty_sections: list[str]
    problems: list[str]  # all that is wrong, in words
    made: list[str]
    unresolved: list[str]
    withheld_lines: list[int]


class CheckReport(Request[ReportCheck], operation="levelset.check"):
    project: str
    file: str


@dataclass
class Member:
    conversation: str
    tier: int | None
    role: str
    report: str


@dataclass
class Clash:
    file: str
    conversations: list[str]


@dataclass
class Flagged:
    code: str
    conversation: str
    report: str | None
    message: str
    files: tuple[str, ...]


@dataclass
class Synthesized:
    checkpoint: str | None
    written: bool
    dry_run: bool
    roster: list[Member]
    collisions: list[Clash]
    signals: list[str]  # raised just now
    flags: list[Flagged]
    unreadable: list[str]


class Synthesize(Request[Synthesized], operation="levelset.synthesize"):
    project: str
    dry_run: bool = False


@dataclass
class Anchored:
    path: str
    written: bool


class AnchorReport(Request[Anchored], operation="levelset.anchor"):
    project: str
    file: str
    agent: str


@dataclass
class Switched:
    project: str
    enabled: bool


class SwitchSynthesis(Request[Switched], operation="levelset.switch"):
    project: str
    enabled: bool

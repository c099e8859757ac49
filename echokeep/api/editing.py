"""Changing an entry that echokeep saved."""

from dataclasses import dataclass
from pathlib import Path

from echokeep.api.entries import Entry
from echokeep.api.messages import Request


@dataclass
class Edited:
    entry: Entry
    changed: bool
    backup: Path | None = None  # the file as it was


class Edit(Request[Edited], operation="edit"):
    project: str
    id: str
    content: str | None = None
    title: str | None = None
    until: str | None = None  # a date, or `none`
    seen: str | None = None  # the content that was being edited; if the entry has another by now, nothing is written

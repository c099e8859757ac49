"""Verdicts, requests for them, links and contradictions."""

from dataclasses import dataclass
from typing import Literal

from echokeep.api.entries import Entry, LinkKind, VerdictKind
from echokeep.api.messages import Request

ConfirmedBy = Literal["terminal", "page", "--yes"]
Action = Literal["verify", "rule out", "undo", "forget"]


@dataclass
class Touched:
    entries: list[Entry]  # the one that was named comes first
    any_title: bool  # the body will be kept out under other titles too


class PreviewVerdict(Request[Touched], operation="verdict.preview"):
    project: str
    id: str
    action: Action


@dataclass(kw_only=True)
class Judged(Entry):
    same_text: list[str]  # the ids of every entry that the verdict applies to


class GiveVerdict(Request[Judged], operation="verdict.give"):
    project: str
    id: str
    kind: VerdictKind
    confirmed_by: ConfirmedBy
    reason: str | None = None


class UndoVerdict(Request[Judged], operation="verdict.undo"):
    project: str
    id: str
    confirmed_by: ConfirmedBy


@dataclass
class Forgotten:
    ids: list[str]
    files: list[str]
    backups: list[str]  # copies of the store that still hold it
    purged_backups: list[str]
    erased: bool  # False while a reader keeps old pages alive; the recovery job then finishes
    same_body: list[str]  # entries that stay, since they have the body under another title


class Forget(Request[Forgotten], operation="forget"):
    project: str
    id: str
    confirmed_by: ConfirmedBy


@dataclass
class Requested:
    id: str
    requested: bool


class RequestVerdict(Request[Requested], operation="verdict.request"):
    project: str
    id: str
    reason: str = ""


class DismissRequest(Request[Requested], operation="verdict.dismiss"):
    project: str
    id: str


@dataclass(kw_only=True)
class OpenRequest(Entry):
    reason: str


@dataclass
class OpenRequests:
    requests: list[OpenRequest]


class ListRequests(Request[OpenRequests], operation="verdict.requests"):
    project: str


@dataclass
class Linked:
    source: str
    kind: LinkKind
    target: str
    changed: bool


class ChangeLink(Request[Linked], operation="link"):
    project: str
    source: str
    target: str
    kind: LinkKind
    remove: bool = False
    by_person: bool = False


@dataclass
class Pair:
    a: Entry
    b: Entry


@dataclass(frozen=True)
class LostVersion:
    id: str  # of the entry, which shows the version that won
    title: str
    content: str
    author: str
    reason: str
    at: str


@dataclass
class Conflicts:
    conflicts: list[Pair]
    lost_versions: list[LostVersion]  # edits that lost to a teammate's


class ListConflicts(Request[Conflicts], operation="conflicts"):
    project: str

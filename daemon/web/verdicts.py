"""Giving a verdict on the text that the person saw, in a way that can be undone."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, get_args

from daemon.client import send
from daemon.web.outcomes import Outcome
from echokeep.api.entries import Entry, VerdictKind
from echokeep.api.messages import Request
from echokeep.api.verdicts import GiveVerdict, UndoVerdict
from echokeep.base.errors import usage_error

KINDS: tuple[VerdictKind, ...] = get_args(VerdictKind)
_DONE = {"verified": "Verified", "rejected": "Rejected", "deprecated": "Retired"}


def fingerprint(entries: Sequence[Entry]) -> str:
    """A page may stay open for hours, so its forms say which texts it showed."""
    return sha256(repr([(entry.id, entry.title, entry.content) for entry in entries]).encode()).hexdigest()[:16]


def require_unchanged(entries: Sequence[Entry], seen: str) -> None:
    if fingerprint(entries) != seen:
        raise usage_error("the text has changed since it was shown, so nothing was decided", fix="Read it again.")


def give(project: str, entry: Entry, kind: VerdictKind, reason: str = "") -> Outcome:
    """On an active entry, whose earlier verdict can only have been `verified`."""
    send(GiveVerdict(project=project, id=entry.id, kind=kind, reason=reason or None, confirmed_by="page"))
    undo: Request[Any] = UndoVerdict(project=project, id=entry.id, confirmed_by="page")
    if entry.verified:
        undo = GiveVerdict(project=project, id=entry.id, kind="verified", confirmed_by="page")
    return Outcome(f"{_DONE[kind]} “{entry.title}”.", undo=[undo])

"""The rule of terminal hashes: when a finished session's hash may move."""

from collections import Counter
from datetime import datetime

from echokeep.features.beetl.sql import Copy, Seal


def seal_of(copy: Copy, now: datetime) -> Seal:
    """The session as it stands. One that is not finished is bound to no hash."""
    assert copy.session_id
    # Whole seconds, because a redaction in this same second may be dated so.
    taken_at = now.isoformat(timespec="seconds")
    return Seal(
        copy.session_id, copy.checkout, copy.sha256 if copy.finished else None, taken_at, copy.file, copy.redactions
    )


def _new_redactions(seal: Seal, copy: Copy) -> list[str]:
    known = seal.redactions or ()
    # Giving an old event another date does not make it a new one.
    return list(Counter(copy.redactions) - Counter(known)) if len(copy.redactions) > len(known) else []


def is_redacted(seal: Seal, copy: Copy, now: datetime) -> bool:
    """Whether a new redaction event, dated no earlier than the hash, sanctions the change."""
    dates = [datetime.fromisoformat(at) for at in _new_redactions(seal, copy) if at]
    if seal.redactions is None:
        # The registry does not say which events the file had, and one dated in the future may be years old.
        dates = [at for at in dates if at <= now]
    return copy.readable and any(at >= datetime.fromisoformat(seal.taken_at) for at in dates)


def follow(seal: Seal, copy: Copy, now: datetime) -> Seal:
    """The seal after a look at its session's file. If its hash is not the file's, the session was edited."""
    if copy.sha256 != seal.sha256 and is_redacted(seal, copy, now):
        # A redaction takes text out. It does not free the session, whatever it does to the status.
        return seal_of(copy, now)._replace(sha256=copy.sha256, provisional=seal.provisional)
    unknown = seal.redactions is None and copy.readable
    return seal._replace(file=copy.file, redactions=copy.redactions if unknown else seal.redactions)


def describe_edit(seal: Seal, copy: Copy) -> str:
    if not copy.readable:
        detail = ", and can no longer be read"
    elif copy.session_id != seal.session_id:
        detail = f", and now has the id {copy.session_id}"
    elif not copy.finished:
        detail = ", and is no longer finished"
    elif new := _new_redactions(seal, copy):
        detail = f"; its new redaction event {'is dated earlier' if any(new) else 'has no ISO 8601 date in `at`'}"
    else:
        detail = ""
    return f"the finished session {seal.session_id} has changed since {seal.taken_at}{detail}"

"""What a change makes of the server's record. Pure, and run while the project is locked, so all agree.

Between two changes whose authors could not have seen each other's: a rejection or deprecation beats everything
else, verified beats unverified, and then the one that reaches the server last wins. Each function returns the
record to store, or None to leave it as it is.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from echokeep.features.team.records import EntryRecord, Judgement, LinkRecord, Lost, VerdictRecord, Version
from echokeep.features.team.sql.team_outbox import Change

_STRENGTH = {None: 0, "verified": 1, "deprecated": 2, "rejected": 2}


class Sender(NamedTuple):
    writer: str
    at: str


class EntryOffer(NamedTuple):
    change: Change
    key: str
    text: Version | None  # None to withdraw it
    branch: str = ""  # empty if no file here holds the text
    verdict: str | None = None  # on this text, here


class Ruling(NamedTuple):
    """The server's verdict on the text that it has."""

    kind: str | None = None
    unseen: bool = False  # given by another, after the sender last looked


class _Outcome(NamedTuple):
    wins: bool
    loser_kept_because: str | None = None
    barred: bool = False


def _contest(mine: str | None, theirs: str | None) -> _Outcome:
    wins = _STRENGTH[mine] >= _STRENGTH[theirs]
    if _STRENGTH[mine] == _STRENGTH[theirs]:
        return _Outcome(wins, "another version reached the server later")
    return _Outcome(wins, f"another version was {mine if wins else theirs}")


def _outcome(
    offer: EntryOffer, mine: Version, record: EntryRecord, head: Version, *, own: bool, unseen: bool, ruling: Ruling
) -> _Outcome | None:
    change = offer.change
    if change.private:
        return _Outcome(wins=True)
    if mine.digest == head.digest:
        return None
    # The sender's own write counts as seen even if the reply to it was lost. One with no branch came from no file
    # of the sender's: it is a teammate's text, which the sender's verdict made the winner.
    follows = change.base == head.digest or (own and unseen and bool(record.branch) and change.base is not None)
    overtaken = ruling.unseen and mine.hash != head.hash
    if mine.digest in record.earlier:
        if follows and own and offer.branch == record.branch:
            return _contest(offer.verdict, ruling.kind) if overtaken else _Outcome(wins=True)
        if change.judged and offer.verdict and unseen and not own and mine.hash != head.hash:
            contest = _contest(offer.verdict, ruling.kind)
            return contest if mine.digest not in record.barred else None
        # An old copy, which a checkout or a merge has brought back.
        return None
    if not offer.branch and change.base is None:
        return None  # a teammate's text, offered only in case the server has none
    if change.base in record.barred:
        return _Outcome(False, "it was edited from a text that has since been made private", barred=True)
    return _Outcome(wins=True) if follows and not overtaken else _contest(offer.verdict, ruling.kind)


def _lost(version: Version, reason: str, at: str) -> Lost:
    return Lost(**version.model_dump(include={"digest", "hash", "title", "content", "editor"}), reason=reason, at=at)


def _without(digests: Collection[int], digest: int | None) -> tuple[int, ...]:
    return tuple(dict.fromkeys(other for other in digests if other != digest))


def resolve_entry(
    sender: Sender, offer: EntryOffer, record: EntryRecord | None, seq: int, ruling: Ruling, forgotten: Collection[str]
) -> EntryRecord | None:
    """`forgotten` are the hashes, among the record's kept versions, that the sender has forgotten."""
    mine, change = offer.text, offer.change
    if not record:
        return EntryRecord(writer=sender.writer, text=mine, branch=offer.branch) if mine else None
    head, own = record.text, record.writer == sender.writer
    if not mine:
        return EntryRecord(writer=sender.writer, text=None, earlier=(*record.earlier, head.digest)) if head else None
    if not head:
        # Only whoever withdrew an entry can share it again; the others' copies may hold what was hidden.
        if not (own and offer.branch):
            return None
        earlier = _without(record.earlier, mine.digest)
        return EntryRecord(writer=sender.writer, text=mine, branch=offer.branch, earlier=earlier, barred=earlier)

    outcome = _outcome(offer, mine, record, head, own=own, unseen=seq > change.seen, ruling=ruling)
    lost = [version for version in record.lost if version.hash not in forgotten]
    changes: dict[str, object] = {}
    if outcome:
        winner, loser = (mine, head) if outcome.wins else (head, mine)
        # An edit takes the place of the version that it started from.
        replaced = (winner.digest, loser.digest, None if mine.digest in record.earlier else change.base)
        lost = [version for version in lost if version.digest not in replaced and not change.private]
        if outcome.loser_kept_because:
            kept = _lost(loser, outcome.loser_kept_because, sender.at)
            lost.append(kept.model_copy(update={"title": head.title, "content": ""}) if outcome.barred else kept)
        earlier = _without((*record.earlier, loser.digest), winner.digest)
        barred = earlier if change.private else (*record.barred, *([mine.digest] if outcome.barred else []))
        changes = {"earlier": earlier, "barred": _without(barred, winner.digest)}
        if outcome.wins:
            changes |= {"text": mine, "writer": sender.writer, "branch": offer.branch}
    elif own and mine.digest == head.digest and mine.origin != head.origin:
        changes = {"text": mine}
    resolved = record.model_copy(update=changes | {"lost": tuple(lost)})
    return resolved if resolved != record else None


class VerdictOffer(NamedTuple):
    change: Change
    key: str
    verdict: Judgement | None
    forgotten: bool


def resolve_verdict(
    sender: Sender, offer: VerdictOffer, record: VerdictRecord | None, seq: int
) -> VerdictRecord | None:
    mine, theirs = offer.verdict, record.verdict if record else None
    unseen = record and seq > offer.change.seen and record.writer != sender.writer
    if offer.forgotten:
        # The verdict still holds for those who have the text in a file; its reason may quote it.
        mine = theirs.model_copy(update={"reason": None}) if theirs else None
    elif unseen and theirs and _STRENGTH[mine.kind if mine else None] < _STRENGTH[theirs.kind]:
        return None
    return VerdictRecord(writer=sender.writer, verdict=mine) if mine != theirs else None


class LinkOffer(NamedTuple):
    change: Change
    key: str
    link: LinkRecord


def resolve_link(
    offer: LinkOffer, record: LinkRecord | None, successions: Callable[[], Mapping[str, set[str]]]
) -> LinkRecord | None:
    """`successions` gives the entries that each entry supersedes."""
    mine = offer.link
    if mine.present == bool(record and record.present):
        return None
    if mine.present and mine.kind == "supersedes" and _reaches(successions(), mine.target, mine.source):
        # Stored as removed, so that the sender drops it too.
        return mine.model_copy(update={"present": False})
    return mine


def _reaches(older: Mapping[str, set[str]], start: str, goal: str) -> bool:
    found, waiting = {start}, [start]
    while waiting:
        further = older.get(waiting.pop(), set()) - found
        found |= further
        waiting += further
    return goal in found

"""Sending a batch of offers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from echokeep.features.team import remote
from echokeep.features.team.outgoing import Offer
from echokeep.features.team.records import AnyRecord, EntryRecord, LinkRecord, RecordKind, Row, VerdictRecord
from echokeep.features.team.resolution import (
    EntryOffer,
    LinkOffer,
    Ruling,
    Sender,
    VerdictOffer,
    resolve_entry,
    resolve_link,
    resolve_verdict,
)
from echokeep.features.team.server import Connection, Refused, Server
from echokeep.features.team.sql import team_keys
from echokeep.features.team.sql.team_shares import Share
from echokeep.memory.context import Context
from echokeep.model.text_keys import TextKey

AnyOffer = TypeVar("AnyOffer", EntryOffer, VerdictOffer, LinkOffer)


class Sent(NamedTuple):
    rows: list[Row]  # the server's records afterwards, whether or not they changed
    written: list[int]  # the numbers of those that did
    refused: list[tuple[Offer, str]]
    follows: int | None = None  # the project's latest number before these, if they went in one transaction


class _Batch:
    """Offers, resolved against the server's records while the project is locked."""

    def __init__(self, ctx: Context, sql: Connection, share: Share) -> None:
        self._ctx, self._sql, self._share = ctx, sql, share
        self._sender = Sender(share.writer, ctx.timestamp())
        self.sent = Sent([], [], [], remote.heads(sql, [share.name])[share.name].seq)

    def _exchange(
        self,
        kind: RecordKind,
        offers: Sequence[AnyOffer],
        rows: dict[str, Row],
        resolve: Callable[[AnyOffer, Row], AnyRecord | None],
    ) -> None:
        changed: dict[str, AnyRecord] = {}
        for offer in offers:
            row = rows.get(offer.key) or Row(kind, offer.key, 0, 0, None)
            row = row._replace(record=changed.get(offer.key, row.record))
            stamps = row.record.stamps if row.record else {}
            if stamps.get(self._share.writer) != offer.change.stamp and (record := resolve(offer, row)):
                stamps = stamps | {self._share.writer: offer.change.stamp}
                changed[offer.key] = record.model_copy(update={"stamps": stamps})
        written = remote.write(self._sql, self._share.remote, kind, changed)
        self.sent.rows.extend((rows | written).values())
        self.sent.written.extend(row.seq for row in written.values())

    def _rows(self, kind: RecordKind, offers: Sequence[Offer]) -> dict[str, Row]:
        return remote.by_key(self._sql, self._share.remote, kind, (offer.key for offer in offers))

    def verdicts(self, offers: list[VerdictOffer]) -> None:
        def resolve(offer: VerdictOffer, row: Row) -> AnyRecord | None:
            record = row.record if isinstance(row.record, VerdictRecord) else None
            return resolve_verdict(self._sender, offer, record, row.seq)

        self._exchange("verdict", offers, self._rows("verdict", offers), resolve)

    def _ruling(self, judged: dict[str, Row], text: TextKey, *, seen: int) -> Ruling:
        for row in filter(None, map(judged.get, (text.titled, text.hash))):
            verdict = row.record.verdict if isinstance(row.record, VerdictRecord) else None
            if row.record and verdict and verdict.title_key in (None, text.title):
                return Ruling(verdict.kind, row.seq > seen and row.record.writer != self._share.writer)
        return Ruling()

    def entries(self, offers: list[EntryOffer]) -> None:
        rows = self._rows("entry", offers)
        records = [row.record for row in rows.values() if isinstance(row.record, EntryRecord)]
        texts = [record.text.key for record in records if record.text]
        keys = {key for text in texts for key in (text.titled, text.hash)}
        judged = remote.by_key(self._sql, self._share.remote, "verdict", keys)
        with self._ctx.store.read() as db:
            forgotten = team_keys.forgotten(db, (version.hash for record in records for version in record.lost))

        def resolve(offer: EntryOffer, row: Row) -> AnyRecord | None:
            record, ruling = row.record if isinstance(row.record, EntryRecord) else None, Ruling()
            if record and record.text:
                ruling = self._ruling(judged, record.text.key, seen=offer.change.seen)
            return resolve_entry(self._sender, offer, record, row.seq, ruling, forgotten)

        self._exchange("entry", offers, rows, resolve)

    def links(self, offers: list[LinkOffer]) -> None:
        @cache
        def successions() -> defaultdict[str, set[str]]:
            return remote.successions(self._sql, self._share.remote)

        def resolve(offer: LinkOffer, row: Row) -> AnyRecord | None:
            link = resolve_link(offer, row.record if isinstance(row.record, LinkRecord) else None, successions)
            if link and link.kind == "supersedes":
                older = successions()[link.source]
                (older.add if link.present else older.discard)(link.target)
            return link

        # Removals first, so that a succession can be turned round.
        self._exchange("link", sorted(offers, key=lambda o: o.link.present), self._rows("link", offers), resolve)


def send(ctx: Context, server: Server, share: Share, offers: list[Offer]) -> Sent:
    """Send offers in one transaction. If that is refused, halve them until the ones to blame stand alone."""
    if not offers:
        return Sent([], [], [])
    try:
        with server.transaction() as sql:
            remote.lock(sql, share.remote, share.name)
            batch = _Batch(ctx, sql, share)
            batch.verdicts([offer for offer in offers if isinstance(offer, VerdictOffer)])
            batch.entries([offer for offer in offers if isinstance(offer, EntryOffer)])
            batch.links([offer for offer in offers if isinstance(offer, LinkOffer)])
        return batch.sent
    except Refused as refusal:
        if len(offers) == 1:
            return Sent([], [], [(offers[0], str(refusal))])
    middle = len(offers) // 2
    first, second = send(ctx, server, share, offers[:middle]), send(ctx, server, share, offers[middle:])
    latest = {row[:2]: row for row in first.rows + second.rows}
    return Sent(list(latest.values()), first.written + second.written, first.refused + second.refused)

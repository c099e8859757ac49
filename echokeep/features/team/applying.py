"""Making the store agree with records from the server. Idempotent."""

from collections.abc import Sequence

from echokeep.features.team.pull import ACTOR, Arrival, store_entries
from echokeep.features.team.records import EntryRecord, LinkRecord, Row, VerdictRecord
from echokeep.features.team.sql import team_keys, team_links, team_outbox, team_shares
from echokeep.features.team.sql.team_shares import Share
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.propose import clean
from echokeep.store import audit, links, verdicts
from echokeep.store.db import Db
from echokeep.store.verdicts import Verdict


def apply(ctx: Context, db: Db, share: Share, rows: Sequence[Row]) -> None:
    with team_shares.applying(db, share.project_id):
        arrivals = [Arrival(row.key, row.born, row.record) for row in rows if isinstance(row.record, EntryRecord)]
        touched = store_entries(ctx, db, share, arrivals)
        for row in rows:
            if isinstance(row.record, VerdictRecord):
                touched.update(_verdict(ctx, db, share, row.key, row.record))
            elif isinstance(row.record, LinkRecord):
                touched.update(_link(db, share, row.record))
        touched.update(team_links.attach(db, share.project_id))
        recompute_state(ctx, db, touched, actor=ACTOR)


def _verdict(ctx: Context, db: Db, share: Share, content_hash: str, record: VerdictRecord) -> list[int]:
    project_id, theirs = share.project_id, record.verdict
    if team_outbox.waiting(db, project_id, "verdict", [content_hash]) or team_keys.is_forgotten(
        db, content_hash, theirs.title_key if theirs else None
    ):
        return []
    old, new = verdicts.stored_under(db, project_id, content_hash), None
    if theirs:
        reason = theirs.reason and clean(theirs.reason)
        new = Verdict(
            project_id,
            content_hash,
            theirs.kind,
            theirs.identity,
            clean(theirs.person),
            theirs.at,
            reason,
            theirs.title_key,
        )
    if new == old:
        return []
    keys = set(verdicts.entries_under(db, old) if old else ())
    if new:
        verdicts.put(db, new)
        keys.update(verdicts.entries_under(db, new))
    else:
        verdicts.clear(db, project_id, content_hash)
    was, now, actor = old.kind if old else None, new.kind if new else None, new.person if new else ACTOR
    note = "; ".join(filter(None, (new and new.reason, f"through {share.place.path}")))
    changes = (audit.Change(project_id, key.id, "verdict", was, now, actor, note) for key in sorted(keys))
    audit.record(db, changes, at=ctx.timestamp())
    return [key.pk for key in keys]


def _link(db: Db, share: Share, link: LinkRecord) -> list[int]:
    ends = team_keys.by_key(db, share.project_id, (link.source, link.target))
    if len(ends) == 2:
        subject = f"{link.kind} {ends[link.source].pk} {ends[link.target].pk}"
        if team_outbox.waiting(db, share.project_id, "link", [subject]):
            return []
    if not link.present:
        return team_links.remove(db, share.project_id, link.kind, link.source, link.target)
    if link.writer != share.writer or len(ends) < 2:
        # A `supersedes` line may name an id that only its author's machine knows, so the link cannot be derived here.
        made_by = ACTOR if link.made_by in (links.WRITTEN, links.AUTOMATIC) else clean(link.made_by)
        team_links.expect(db, share.project_id, link.kind, link.source, link.target, made_by=made_by, at=link.at)
    return []

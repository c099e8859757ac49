"""Applying the ageing rules: to everything, page by page, or to the entries that something just touched."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from echokeep.api.jobs import Transition
from echokeep.memory.context import Context
from echokeep.model.ageing import Facts, LayerDecision, decide_layer
from echokeep.store import ageing, audit
from echokeep.store.db import Db

# Small enough that ingestion waits a few milliseconds for the writer.
_PAGE = 250

Judged = list[tuple[Facts, LayerDecision]]


@dataclass
class Page:
    """What a sweep did, or would do, to one page of entries."""

    examined: int
    decayed: int = 0
    transitions: list[Transition] = field(default_factory=list)


def judge(ctx: Context, db: Db, entries: list[Facts]) -> Judged:
    days = ageing.search_days(db, (facts.project_id for facts in entries))
    policy, today = ctx.settings.ageing, ctx.today()
    return [(facts, decide_layer(facts, days[facts.project_id], policy, today)) for facts in entries]


def _decay(db: Db, judged: Judged, *, dry_run: bool) -> int:
    scores = [(due.decay_score, facts.pk) for facts, due in judged if due.decay_score != facts.decay_score]
    if not dry_run:
        ageing.set_decay(db, scores)
    return len(scores)


def _graduate(ctx: Context, db: Db, judged: Judged, *, dry_run: bool) -> list[Transition]:
    moves = [(facts, due) for facts, due in judged if due.layer != facts.layer]
    if not dry_run:
        ageing.set_layers(db, [(due.layer, facts.pk) for facts, due in moves])
        changes = [
            audit.Change(facts.project_id, facts.id, "layer", facts.layer, due.layer, note=due.rule)
            for facts, due in moves
        ]
        audit.record(db, changes, at=ctx.timestamp())
    return [{"id": facts.id, "from": facts.layer, "to": due.layer, "rule": due.rule} for facts, due in moves]


def sweep(ctx: Context, *, decay: bool, graduate: bool, dry_run: bool, project_id: int | None = None) -> Iterator[Page]:
    """Bring every active entry up to date, committing page by page so that ingestion goes on."""
    after = 0
    while not ctx.stopping.is_set():
        with ctx.store.read() if dry_run else ctx.store.write(durable=False) as db:
            entries = ageing.page(db, after=after, size=_PAGE, project_id=project_id)
            if not entries:
                return
            judged = judge(ctx, db, entries)
            page = Page(len(entries))
            if decay:
                page.decayed = _decay(db, judged, dry_run=dry_run)
            if graduate:
                page.transitions = _graduate(ctx, db, judged, dry_run=dry_run)
        after = entries[-1].pk
        yield page


def refresh(ctx: Context, db: Db, pks: Iterable[int]) -> None:
    """Give these entries their layer and decay score now, rather than at the next sweep."""
    judged = judge(ctx, db, ageing.facts(db, pks))
    _decay(db, judged, dry_run=False)
    _graduate(ctx, db, judged, dry_run=False)


def record_access(ctx: Context, db: Db, pks: list[int], *, by_search: bool = False) -> None:
    """Count a deliberate use, which also brings an archival entry back. Searches count once a day."""
    idle = {facts.pk: due.idle_days for facts, due in judge(ctx, db, ageing.facts(db, pks))}
    ageing.count_access(db, idle, ctx.today().isoformat(), by_search=by_search)
    refresh(ctx, db, pks)

"""A file of some source changed. This one handler serves every source."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from echokeep.base.conflicts import conflict_error, conflict_line
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest
from echokeep.memory.keeping import Keeper
from echokeep.memory.source import Source
from echokeep.model.entries import Place
from echokeep.services.extensions import installed
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(source: Source, ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert source.read is not None
    path, limit = Path(observation.path), ctx.settings.limits.file_bytes
    keeper = Keeper(ctx, source, project, observation) if source.keeping else None
    if keeper and keeper.must_wait:
        return lambda db: Outcome(look_again=True)
    seen = stamp(path)
    conflict = conflict_line(path, limit=limit)
    reading = source.read(ctx, project, observation)
    if not conflict and stamp(path) != seen:
        conflict = conflict_line(path, limit=limit)
    if conflict and reading.watched:
        finding = replace(Finding.of(conflict_error(path, conflict), "warning"), line=conflict)
        return lambda db: Outcome([finding])
    place = Place(observation.project_id, observation.path, source.kind, reading.rank)
    if keeper:
        keeper.judge(place, reading)

    def commit(db: Db) -> Outcome:
        if not reading.before(ctx, db):
            return Outcome(look_again=True)
        done = Ingested(place)
        if reading.proposals is not None:
            if keeper:
                keeper.before_ingest(db, place, reading)
            settled = None if reading.final else observation.settled
            done = ingest(
                ctx, db, place, reading.proposals, settled=settled, from_line=reading.from_line, private=reading.private
            )
            if keeper:
                keeper.after_ingest(db, done)
        reading.after(ctx, db, done)
        return Outcome(
            reading.findings,
            # While entries are absent the whole file is read each time.
            memo=None if done.unsettled else reading.memo,
            unwatched=not reading.watched,
            look_again=done.unsettled,
            log={"added": len(done.added), "edited": len(done.edited), "removed": len(done.removed)},
        )

    return commit


HANDLERS = tuple(
    Handler(source.observed_as or source.kind, partial(prepare, source))
    for source in installed().sources
    if source.read
)

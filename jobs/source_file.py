"""A file of some source changed. This one handler serves every source."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from echokeep.base.conflicts import conflict_error, conflict_line
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested, ingest, ingest_more, let_more_go
from echokeep.memory.keeping import Keeper
from echokeep.memory.source import Reading, Source
from echokeep.model.entries import Place
from echokeep.services.extensions import installed
from echokeep.store import files
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome

# Another writer can have its turn after this many entries have come or gone, which take about 50 ms.
_ENTRIES_AT_ONCE = 1000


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
    return _Writing(ctx, source, observation, place, reading, keeper).first_part


@dataclass
class _Writing:
    """Stores what was read. A file that gains or loses many entries takes several parts."""

    ctx: Context
    source: Source
    observation: Observation
    place: Place
    reading: Reading
    keeper: Keeper | None

    def first_part(self, db: Db) -> Outcome:
        if not self.reading.before(self.ctx, db):
            return Outcome(look_again=True)
        done = Ingested(self.place)
        if self.reading.proposals is not None:
            if self.keeper:
                self.keeper.before_ingest(db, self.place, self.reading)
            done = ingest(
                self.ctx,
                db,
                self.place,
                self.reading.proposals,
                settled=None if self.reading.final else self.observation.settled,
                from_line=self.reading.from_line,
                private=self.reading.private,
                at_most=_ENTRIES_AT_ONCE if self.source.independent else None,
            )
        return self._go_on(done, db)

    def _next_part(self, done: Ingested, db: Db) -> Outcome:
        if new := done.postponed[:_ENTRIES_AT_ONCE]:
            part = ingest_more(self.ctx, db, self.place, new)
            added, edited = [*done.added, *part.added], [*done.edited, *part.edited]
            return self._go_on(replace(done, added=added, edited=edited, postponed=done.postponed[len(new) :]), db)
        gone = list(done.leaving[:_ENTRIES_AT_ONCE])
        let_more_go(self.ctx, db, self.place, gone)
        return self._go_on(replace(done, removed=[*done.removed, *gone], leaving=done.leaving[len(gone) :]), db)

    def _go_on(self, done: Ingested, db: Db) -> Outcome:
        if done.postponed or done.leaving:
            # After a crash between two parts, all of the file is read again, whatever it holds by then.
            files.invalidate(db, self.place.project_id, self.place.path)
            return Outcome(rest=partial(self._next_part, done))
        if self.keeper and self.reading.proposals is not None:
            self.keeper.after_ingest(db, done)
        self.reading.after(self.ctx, db, done)
        # Since the read, another file's commit may have asked for all of this one to be read again.
        outdated = self.reading.from_line > 1 and files.memo(db, self.observation.hint) is None
        return Outcome(
            self.reading.findings,
            # While entries are absent the whole file is read each time.
            memo=None if done.unsettled or outdated else self.reading.memo,
            unwatched=not self.reading.watched,
            look_again=done.unsettled,
            log={"added": len(done.added), "edited": len(done.edited), "removed": len(done.removed)},
        )


HANDLERS = tuple(
    Handler(
        source.observed_as or source.kind,
        partial(prepare, source),
        independent=source.independent,
        read_ahead=source.read_ahead,
    )
    for source in installed().sources
    if source.read
)

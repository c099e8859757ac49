"""Keeping the entries that git takes out of a checkout, for the sources that ask for it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import structlog

from echokeep.base.git_history import Change, Position, Repository
from echokeep.memory import writing
from echokeep.memory.context import Context
from echokeep.memory.departures import Departure, Leaver, Name, Versions, branch_tip, deleted_by
from echokeep.memory.ingest import Ingested
from echokeep.memory.source import Reading, Source
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Place, Proposal
from echokeep.model.kept import KeptFrom
from echokeep.model.redaction import redact
from echokeep.store import audit, kept, placements, texts, views
from echokeep.store.db import Db
from echokeep.store.kept import Absent, Kept, Seen
from echokeep.store.projects import Project
from echokeep.store.queue import Observation

log = structlog.get_logger()

# Entries that leave within this time leave at once.
AT_ONCE = timedelta(minutes=1)


class Keeper:
    """Sees one read of a file through. Make it before the read, so that git's position is no newer than the text."""

    def __init__(self, ctx: Context, source: Source, project: Project | None, observation: Observation) -> None:
        self._ctx, self._source, self._project, self._observation = ctx, source, project, observation
        self._path = Path(observation.path)
        self._checkout = project.checkout_of(self._path) if project else None
        inside = self._checkout and self._path.is_relative_to(self._checkout)
        self._repository = Repository.around(self._path.parent) if inside else None
        self._position = self._repository.position() if self._repository else Position()
        self._taken: dict[int, KeptFrom] = {}
        self._kept: list[int] = []

    @property
    def must_wait(self) -> bool:
        """Why an entry left cannot be told while git is still at work."""
        return self._observation.settled and bool(self._repository and self._repository.is_busy())

    def judge(self, place: Place, reading: Reading) -> None:
        """Runs with no lock held. It asks git only about entries that two reads have not found."""
        if not (self._observation.settled and self._ctx.settings.git.keep) or reading.proposals is None:
            return
        with self._ctx.store.read() as db:
            absent, seen = kept.absent(db, place), kept.seen(db, place.project_id, place.path)
        present = {Name(proposal.hash, proposal.identity) for proposal in reading.proposals} if absent else set()
        absent = [entry for entry in absent if (entry.hash, entry.identity) not in present]
        if not absent:
            return
        checkout = seen.checkout if seen else self._checkout
        file = self._path.relative_to(checkout) if checkout and self._path.is_relative_to(checkout) else self._path
        leavers = [Leaver(entry.pk, Name(entry.hash, entry.identity), entry.saved) for entry in absent]
        # A store from before positions were noted has none: then the whole reflog counts.
        before = seen.position if seen else Position(branch=self._position.branch)
        gone = not (reading.watched and os.path.lexists(self._path))
        if gone and self._project and checkout != self._project.path:
            taken = self._left_with_worktree(self._project.path / file, absent, before)
        elif self._repository:
            versions = _versions(self._ctx, self._source, self._repository, self._path)
            taken = Departure(self._repository, self._path, before, versions).taken(leavers)
        else:
            taken = {leaver.pk: before for leaver in leavers if leaver.saved and gone}
        self._taken = {pk: KeptFrom(origin.branch, origin.commit, str(file)) for pk, origin in taken.items()}

    def _left_with_worktree(self, main_file: Path, absent: list[Absent], before: Position) -> dict[int, Position]:
        """All are kept, except those that were deleted from the main checkout or on the worktree's branch."""
        names = {entry.pk: Name(entry.hash, entry.identity) for entry in absent if entry.last_path != str(main_file)}
        deleted: set[Name] = set()
        if repository := Repository.around(main_file.parent):
            changes = repository.changes(["HEAD", branch_tip(before)], [before.commit], main_file)
            deleted = deleted_by(changes, _versions(self._ctx, self._source, repository, main_file), names.values())
        return {pk: before for pk, name in names.items() if name not in deleted}

    def before_ingest(self, db: Db, place: Place, reading: Reading) -> None:
        ctx = self._ctx
        if self._taken:
            self._kept = kept.take_out(db, place, self._taken)
            changes = (
                audit.Change(place.project_id, key.id, "kept", note=f"from {self._taken[key.pk]}")
                for key in views.keys(db, self._kept)
            )
            audit.record(db, changes, at=ctx.timestamp())
            # What another checkout has of them may differ from the text that just left.
            writing.read_again(ctx, db, place.project_id, list(self._taken))
            writing.follow_places(ctx, db, list(self._taken))
            recompute_state(ctx, db, self._taken)
        if reading.private:
            # A kept entry can come back inside a private block. Once it is missing, ingest erases its text.
            pks = [entry.pk for entry in kept.in_project(db, place.project_id) if self._is_from_here(entry)]
            hidden = redact("\n".join(reading.private))
            inside = [text.pk for text in texts.load(db, pks) if text.content and text.content in hidden]
            let_go(ctx, db, dict.fromkeys(inside, place.path))

    def _is_from_here(self, entry: Kept) -> bool:
        return entry.origin.path(self._checkout) == self._path

    def after_ingest(self, db: Db, done: Ingested) -> None:
        place = done.place
        if not done.unsettled:
            if self._checkout and self._repository and os.path.lexists(self._path):
                kept.note_seen(db, place.project_id, [place.path], Seen(self._checkout, self._position))
            else:
                kept.drop_seen(db, place.project_id, place.path)
        if self._kept:
            origin = self._taken[self._kept[0]]
            db.after_commit(
                partial(log.info, "entries.kept", path=place.path, kept=len(self._kept), branch=origin.branch)
            )
        if self._kept or done.removed:
            missing = len(set(done.removed) - placements.placed(db, done.removed))
            exodus = self._ctx.shared(_Exodus)
            db.after_commit(partial(exodus.count, self._ctx, self._project, len(self._kept), missing))


@dataclass
class _Exodus:
    """Counts across files, since one switch can take many small ones."""

    _recent: dict[Path | None, tuple[datetime, int, int]] = field(default_factory=dict)

    def count(self, ctx: Context, project: Project | None, now_kept: int, now_missing: int) -> None:
        key, now = project.path if project else None, ctx.clock()
        start, were_kept, were_missing = self._recent.get(key, (now, 0, 0))
        if now - start > AT_ONCE:
            start, were_kept, were_missing = now, 0, 0
        total_kept, total_missing = were_kept + now_kept, were_missing + now_missing
        self._recent[key] = (start, total_kept, total_missing)
        many = ctx.settings.git.many_entries
        if were_kept + were_missing < many <= total_kept + total_missing or now_kept + now_missing >= many:
            log.warning("entries.left", project=key and str(key), kept=total_kept, missing=total_missing)


def _versions(ctx: Context, source: Source, repository: Repository, path: Path) -> Versions:
    assert source.keeping is not None
    parse: Callable[[bytes], Iterable[Proposal]] = partial(source.keeping, ctx, path)
    return Versions(repository, parse)


def let_go(ctx: Context, db: Db, paths: dict[int, str], *, actor: str = "daemon") -> None:
    """Stop keeping these entries, each of which was last in the file given."""
    if paths:
        placements.unkeep(db, list(paths))
        kept.set_last_paths(db, paths)
        recompute_state(ctx, db, paths, actor=actor)


def deleted_since(
    ctx: Context, project: Project, repository: Repository, tips: Sequence[str], checked: str
) -> dict[int, str]:
    """The kept entries that the commits up to `tips` have deleted, and their files. Those up to `checked` have not."""
    groups: defaultdict[tuple[str, str], defaultdict[Path, list[Kept]]] = defaultdict(lambda: defaultdict(list))
    with ctx.store.read() as db:
        for entry in kept.in_project(db, project.id):
            if (path := entry.origin.path(repository.root)).is_relative_to(repository.root):
                groups[entry.kind, entry.origin.commit][path].append(entry)
    sources = {source.kind: source for source in ctx.extensions.sources if source.keeping}
    found: dict[int, str] = {}
    for (kind, commit), files in groups.items():
        changes: defaultdict[Path, list[Change]] = defaultdict(list)
        for change in repository.changes(tips, [commit, checked], Path(os.path.commonpath(list(files)))):
            changes[change.path].append(change)
        for path in files.keys() & changes.keys() if kind in sources else ():
            names = {entry: Name(entry.hash, entry.identity) for entry in files[path]}
            deleted = deleted_by(changes[path], _versions(ctx, sources[kind], repository, path), names.values())
            found |= {entry.pk: str(entry.origin.path(project.path)) for entry in names if names[entry] in deleted}
    return found

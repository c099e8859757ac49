"""Merging one project into another, as after a move or a second clone. No file is written."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

import structlog

from echokeep.base.errors import EchokeepError
from echokeep.memory.context import Context
from echokeep.memory.extensions import Merging
from echokeep.memory.states import recompute_state
from echokeep.search.embeddings.client import Embedder
from echokeep.store import audit, entries, merging, projects
from echokeep.store.db import Db
from echokeep.store.merging import Member, Twins
from echokeep.store.projects import Project

log = structlog.get_logger()

Key = Callable[[Member], Hashable]
# Surest first. Repeats pair off one to one, since each is an entry of its own.
_EQUAL: tuple[Key, ...] = (
    lambda entry: (entry.hash, entry.identity, entry.role, entry.placed),
    lambda entry: (entry.hash, entry.identity, entry.role),
    lambda entry: (entry.hash, entry.identity),
    lambda entry: entry.hash,
)


class Source(NamedTuple):
    """The project that goes. It may have been removed, and its folder may be gone."""

    id: int
    path: Path


class Tally(NamedTuple):
    """The source's entries, without those that had gone from their files."""

    moved: int
    merged: int


def find_source(ctx: Context, path: str) -> Source:
    """Only an exact path will do: the project around a folder that is gone is some other project."""
    with ctx.store.read() as db:
        # As written first, since the old path may now be a link to the new one.
        for spelling in (os.path.abspath(path), os.path.realpath(path)):
            if project_id := projects.id_at(db, spelling):
                return Source(project_id, Path(spelling))
    raise EchokeepError(
        "PROJECT_UNKNOWN", "no project has this path", fix="Give it as `echokeep project list` shows it.", path=path
    )


def find_twins(source: list[Member], target: list[Member], *, was_moved: bool) -> list[Twins]:
    """After a move an entry is also known by its name, since a different text is then a later edit."""
    twins: list[Twins] = []
    taken: set[int] = set()

    def pair(key: Key, *, only_unique: bool = False) -> None:
        groups: defaultdict[Hashable, tuple[list[Member], list[Member]]] = defaultdict(lambda: ([], []))
        for side, members in enumerate((source, target)):
            for member in members:
                if member.pk not in taken:
                    groups[key(member)][side].append(member)
        for ours, theirs in groups.values():
            if not only_unique or len(ours) == len(theirs) == 1:
                for found in map(Twins, ours, theirs):
                    twins.append(found)
                    taken.update((found.source.pk, found.target.pk))

    for key in _EQUAL:
        pair(key)
    if was_moved:
        pair(lambda entry: (entry.identity, entry.role, entry.kind, entry.placed), only_unique=True)
    return twins


def merge(ctx: Context, source: Source, target: Project, *, apply: bool) -> Tally:
    """Both projects' files are indexed already. It is one transaction, so a crash leaves both as they were."""
    with ctx.store.write() if apply else ctx.store.read() as db:
        for prepare in ctx.extensions.before_merge:
            prepare(ctx, db, Merging(source.id, source.path, target, apply))
        ours, theirs = merging.members(db, source.id), merging.members(db, target.id)
        was_moved = not source.path.is_dir() or source.path.samefile(target.path)
        twins = find_twins(ours, theirs, was_moved=was_moved)
        merged = sum(pair.source.placed for pair in twins)
        tally = Tally(sum(member.placed for member in ours) - merged, merged)
        if not apply:
            return tally
        same = {pair.source.pk: pair.target.pk for pair in twins if pair.source.hash == pair.target.hash}
        for carry in ctx.extensions.on_move if was_moved else ():
            carry(db, Merging(source.id, source.path, target, apply), same)
        merging.leave_behind(db, ctx.extensions.tables, source.id)
        merging.carry_places(db, source.id, target.id, twins)
        _fold(ctx, db, twins, target)
        merging.carry_rows(db, ctx.extensions.tables, source.id, target.id, old_root=source.path, new_root=target.path)
        # The path stays on record as removed, under a new id that has nothing to bring back.
        projects.remove(db, projects.add(db, source.path, target.device))
        whole = audit.Change(
            target.id, f"project:{target.id}", "merged", f"project:{source.id}", note=f"from {source.path}"
        )
        audit.record(db, [whole], at=ctx.timestamp())
        recompute_state(ctx, db, (member.pk for member in (*ours, *theirs)))
        db.after_commit(ctx.replan_watches)
    # The model's process holds each vector under its old project.
    Embedder.of(ctx).unload()
    log.info("project.merged", source=str(source.path), target=str(target.path), **tally._asdict())
    return tally


def _fold(ctx: Context, db: Db, twins: list[Twins], target: Project) -> None:
    """Each pair becomes the target's entry, under the id that has been in use for longer."""
    merging.fold(db, ctx.extensions.tables, twins)
    entries.delete(db, [pair.source.pk for pair in twins], ctx.extensions.tables)
    by_age = [(pair.target.pk, min(pair), max(pair)) for pair in twins]
    merging.set_ids(db, [(older.id, pk) for pk, older, _ in by_age])
    changes = [audit.Change(target.id, older.id, "merged", newer.id, older.id) for _, older, newer in by_age]
    audit.record(db, changes, at=ctx.timestamp())

"""Merging the latest reports into a checkpoint, and raising the collisions among them."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import structlog

from echokeep.base.errors import EchokeepError, explain
from echokeep.base.findings import Finding
from echokeep.base.front_matter import read_front_matter
from echokeep.features.levelsets import checkpoint, layout, signals, sql
from echokeep.features.levelsets.changes import changes
from echokeep.features.levelsets.checkpoint import Fact, code, inline, report_facts, source_of
from echokeep.features.levelsets.collisions import Collision, find_collisions, not_yet_raised, tangles
from echokeep.features.levelsets.flags import Flag, find_flags
from echokeep.features.levelsets.latest_reports import Survey, load, survey
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.memory.context import Context
from echokeep.store import findings, queue
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Hint

log = structlog.get_logger()

# A command, the job and the queue may all ask at once; only the first finds something to write.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Synthesis:
    checkpoint: Path | None  # the one that holds this state; None if there is no report
    written: bool  # in a dry run: would be
    survey: Survey
    collisions: list[Collision]
    raised: list[Path]
    flags: list[Flag]


def request(ctx: Context, db: Db, project: Project) -> None:
    """If the project has switched it on, synthesize once its reports have been quiet for a moment."""
    due = ctx.clock().timestamp() + ctx.settings.of(LevelsetsSettings).quiet_seconds
    if sql.set_due(db, project.id, due):
        # No file has this name, so rescans leave the observation alone.
        hint = Hint(layout.SYNTHESIS, str(project.path / layout.ADMIN / "LEVELSET-CHECKPOINT-*.md"), project.id)
        queue.enqueue(ctx.store, [hint], due=due)
        queue.postpone(db, hint, due)


def note_failure(db: Db, project: Project, error: Exception | None) -> None:
    """Keep the failure of an automatic synthesis for `doctor`, or (None) drop it."""
    found = [Finding.of(explain(error))] if error else []
    findings.replace(db, f"{layout.SYNTHESIS}:{project.id}", found, project_id=project.id)


def synthesize(ctx: Context, project: Project, *, dry_run: bool) -> Synthesis:
    with _ONE_AT_A_TIME:
        with ctx.store.read() as db:
            due = sql.due(db).get(project.id)
        found = survey(ctx, project)
        collisions = find_collisions(found.latest)
        flags = list(find_flags(project, found.latest, collisions))
        new = _unraised(ctx, project, collisions)
        raised = [] if dry_run else [_raise(ctx, project, group) for group in tangles(new)]
        path, written = _write(ctx, project, found, flags, dry_run=dry_run) if found.latest else (None, False)
        if not dry_run:
            with ctx.store.write() as db:
                sql.clear_due(db, project.id, due)
                note_failure(db, project, None)
        return Synthesis(path, written, found, collisions, raised, flags)


def _unraised(ctx: Context, project: Project, collisions: list[Collision]) -> list[Collision]:
    """The store remembers a signal that was deleted; the files, one that a teammate's daemon raised."""
    if not collisions:
        return []
    with ctx.store.read() as db:
        raised = sql.raised(db, project.id)
    raised += [mark for signal in signals.all_signals(ctx, project) for mark in signal.collisions]
    return not_yet_raised(collisions, raised)


def _raise(ctx: Context, project: Project, group: list[Collision]) -> Path:
    names = sorted({name for collision in group for name in collision.names})
    lines = [
        f"- {code(collision.file)}: "
        + ", ".join(
            f"{inline(latest.report.conversation)} (`{source_of(latest.path, project.path)}`)"
            for latest in collision.between
        )
        for collision in group
    ]
    # A line here is far longer than its path in the report, so not all may fit; the checkpoint has every one.
    room = ctx.settings.of(LevelsetsSettings).file_bytes // 4
    fits = sum(len(line.encode()) for line in lines) <= room
    marks = [collision.mark for collision in group]
    path = signals.send(
        ctx,
        project,
        kind="COLLISION",
        sender="echokeep",
        to=", ".join(names),
        # Later checkpoints quote the subject, so it names no file: one may go off the record meanwhile.
        subject=f"{len(names)} conversations work on the same {'file' if len(group) == 1 else 'files'}",
        body="\n".join(lines) if fits else f"The checkpoint lists all {len(group):,} files under Flags.",
        collisions=marks if fits else (),
    )
    with ctx.store.write() as db:
        sql.add_raised(db, project.id, marks)
        queue.enqueue(ctx.store, [Hint(layout.SIGNAL, str(path), project.id)], due=ctx.clock().timestamp())
    return path


def _write(ctx: Context, project: Project, found: Survey, flags: list[Flag], *, dry_run: bool) -> tuple[Path, bool]:
    root = project.path
    facts = [
        *(fact for latest in found.latest for fact in report_facts(latest.report, source_of(latest.path, root))),
        *(checkpoint.signal_fact(signal, root) for signal in signals.all_signals(ctx, project) if signal.is_open),
        *(checkpoint.flag_fact(flag, root) for flag in flags),
        *(Fact(checkpoint.FLAGS, "A report", "cannot be read", source_of(path, root)) for path in found.unreadable),
    ]
    last = next(reversed(layout.checkpoints(root)), None)
    previous = checkpoint.read_checkpoint(ctx, root, last) if last else ""
    if last and read_front_matter(previous).fields.get("inputs") == checkpoint.fingerprint(facts):
        return last, False
    with ctx.store.read() as db:
        # The store's count keeps a number from being used again after a deletion or on another branch.
        number = 1 + max(sql.last_number(db, project.id), (last and layout.checkpoint_number(last)) or 0)
    name = layout.checkpoint_name(number)
    if dry_run:
        return layout.folder(root, layout.ADMIN) / name, True

    changed = changes(list(checkpoint.read_facts(previous)), facts, _still_public(ctx, project, found))
    data = checkpoint.render(number, ctx.timestamp(), facts, changed if last else None).encode()
    if len(data) > ctx.settings.limits.file_bytes:
        raise EchokeepError(
            "FILE_TOO_LARGE",
            f"the checkpoint would have {len(data):,} bytes, past the limit of {ctx.settings.limits.file_bytes:,}",
            fix="Shorten the reports, or raise `limits.file_bytes` in config.toml.",
            path=root / layout.ADMIN,
        )
    path = layout.create(root, layout.ADMIN, [name], data)
    with ctx.store.write() as db:
        sql.set_last_number(db, project.id, number)
    log.info("levelset.checkpoint", path=str(path), project=str(root), conversations=len(found.latest))
    return path, True


def _still_public(ctx: Context, project: Project, found: Survey) -> Callable[[Fact], bool]:
    """Whether a fact still stands openly in its own report, and no newer report has taken it off the record."""

    @cache
    def facts_of(source: str) -> set[Fact]:
        report = load(ctx, project, Path(os.path.normpath(project.path / source)))
        return set(report_facts(report, source)) if report else set()

    return lambda fact: (
        fact in facts_of(fact.source) and not any(latest.report.record.withholds(fact.text) for latest in found.latest)
    )

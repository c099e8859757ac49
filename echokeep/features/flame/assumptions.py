"""An assumption's life: declared, given an outcome, and kept in the echoes."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

import structlog

from echokeep.api.flame import Assumption, Outcome
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.git import git_line
from echokeep.features.flame import sql
from echokeep.features.flame.declaration import in_task_file, is_too_long
from echokeep.features.flame.passages import read_report
from echokeep.features.flame.roster import json_object
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.sql import TaskKey
from echokeep.features.flame.tasks import Task
from echokeep.memory.context import Context
from echokeep.model.entries import Draft
from echokeep.model.propose import FIELD_BYTES, clean
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import read_file
from echokeep.store.projects import Project

log = structlog.get_logger()

ROLE = "assumptions"
_TITLE_CHARACTERS = 80
_CONFIDENCE: dict[Outcome, float] = {"VIOLATED": 0.9, "HELD": 0.9, "UNVERIFIED": 0.4}


def _key(project: Project, task: Task) -> TaskKey:
    return TaskKey(project.id, task.team, task.id)


def echo_file(project: Project) -> Path:
    """In the main checkout: a worker's worktree is removed with its task."""
    return layout.role_file(project.path, ROLE)


def written_down(ctx: Context, task: Task) -> list[Assumption]:
    return in_task_file(read_report(task.file, limit=ctx.settings.of(FlameSettings).report_bytes) or "")


def _merged(first: list[Assumption], others: list[Assumption]) -> list[Assumption]:
    """`first`, then those of `others` that say something else, under their own number where it is free."""
    merged, gists = {assumption.number: assumption for assumption in first}, {a.gist for a in first}
    for other in others:
        if other.gist not in gists:
            number = max(merged) + 1 if other.number in merged else other.number
            merged[number] = replace(other, number=number)
    return [merged[number] for number in sorted(merged)]


def declare(ctx: Context, project: Project, task: Task, declared: list[Assumption], checkout: Path) -> list[Assumption]:
    """Open the gate. A second declaration replaces the first, except for what already has an outcome."""
    task.open_signals()
    key = _key(project, task)
    with ctx.store.write() as db:
        if not sql.is_kept(db, key):
            settled = {old.gist: old for old in sql.assumptions(db, key) if old.outcome != "UNVERIFIED" or old.note}
            for new in declared:
                if old := settled.get(new.gist):
                    new.outcome, new.note = old.outcome, old.note
            declared = _merged(declared, list(settled.values()))
            sql.put(db, key, declared, ctx.timestamp())
    if not os.path.exists(task.gate_marker):
        # The task's changes are measured from here, also after it has committed them.
        task.mark(task.gate_marker, json.dumps({"commit": git_line(checkout, "rev-parse", "HEAD")}) + "\n")
    log.info("flame.declared", team=task.team, task=task.id, assumptions=len(declared))
    return declared


def is_kept(ctx: Context, project: Project, task: Task) -> bool:
    with ctx.store.read() as db:
        return sql.is_kept(db, _key(project, task))


def current(ctx: Context, project: Project, task: Task) -> list[Assumption]:
    """What was declared, with the task file's lines: Rune's own gate may have passed those, or more were added."""
    with ctx.store.read() as db:
        if sql.is_kept(db, _key(project, task)):
            return []
        stored = sql.assumptions(db, _key(project, task))
    return _merged(stored, written_down(ctx, task))


def record(ctx: Context, project: Project, task: Task, number: int, outcome: Outcome, note: str | None) -> None:
    if note and is_too_long(note):
        raise usage_error(f"a note holds at most {FIELD_BYTES:,} bytes", fix="Shorten it.")
    with ctx.store.write() as db:
        if sql.is_kept(db, _key(project, task)):
            raise EchokeepError(
                "TASK_COMPLETED",
                f"task {task.id} is complete, and its assumptions are in the echoes",
                fix="Edit the entry there.",
                path=echo_file(project),
            )
        declared = {assumption.number: assumption for assumption in current(ctx, project, task)}
        if number not in declared:
            numbers = ", ".join(map(str, declared)) or "none"
            raise EchokeepError(
                "ASSUMPTION_UNKNOWN",
                f"task {task.id} of {task.team} has no assumption {number}; it has {numbers}",
                fix="Check the team, the task and the number, or run `echokeep flame declare` first.",
            )
        declared[number].outcome = outcome
        if note is not None:
            declared[number].note = clean(note).strip()
        sql.put(db, _key(project, task), list(declared.values()), ctx.timestamp())


def _with_reported_violations(task: Task, declared: list[Assumption]) -> list[Assumption]:
    """Rune's workers list what was violated in `summary.json`, by text or by number."""
    reported = json_object(task.evidence / "summary.json").get("assumptions_violated")
    for text in reported if isinstance(reported, list) else ():
        if not isinstance(text, str) or not (new := Assumption(1, clean(text).strip(), outcome="VIOLATED")).gist:
            continue
        number = int(match[1]) if (match := re.match(r"assumption (\d{1,6})\b", new.gist)) else None
        if known := next((a for a in declared if a.number == number or a.gist == new.gist), None):
            known.outcome = "VIOLATED"
        else:
            declared = _merged(declared, [new])
    return declared


def _draft(assumption: Assumption, source: str, day: str) -> Draft:
    line = " ".join(assumption.assumption.split())
    title = line if len(line) <= _TITLE_CHARACTERS else line[:_TITLE_CHARACTERS] + "…"
    details = {"Basis": assumption.basis, "Risk if wrong": assumption.risk_if_wrong, "Found": assumption.note}
    body = [f"{assumption.outcome}: {assumption.assumption}", *(f"- {k}: {v}" for k, v in details.items() if v)]
    return Draft(
        f"{assumption.outcome.capitalize()} assumption: {title}",
        "\n".join(body),
        ROLE,
        tier="inscribed" if assumption.outcome == "VIOLATED" else "observations",
        date=day,
        source=source,
        confidence=_CONFIDENCE[assumption.outcome],
    )


def keep(ctx: Context, project: Project, task: Task) -> int:
    """Append the assumptions to the echoes unless that was done, by us or by Rune. Returns how many it wrote."""
    path, source = echo_file(project), f"flame:{task.team}/{task.id}"
    task.open_signals()
    with writer.role_lock(project.path, ROLE):
        if is_kept(ctx, project, task):
            return 0
        declared = _with_reported_violations(task, current(ctx, project, task))
        entries = [writer.prepare(ctx, _draft(one, source, ctx.today().isoformat()))[0] for one in declared]
        # The file is asked too: a crash can come between the append and the marks.
        if os.path.exists(task.echo_marker) or f"`{clean(source)}`".encode() in read_file(ctx, project, path):
            entries = []
        if entries:
            writer.append(ctx, project, path, entries)
            log.info("flame.assumptions_kept", team=task.team, task=task.id, entries=len(entries))
        if declared:
            task.mark(task.echo_marker)
            with ctx.store.write() as db:
                sql.put(db, _key(project, task), declared, ctx.timestamp())
                sql.mark_kept(db, _key(project, task))
    return len(entries)

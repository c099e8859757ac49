"""Trying a moment out: what would stop it, what would be told, and what narrowly would not. Nothing is recorded."""

import os
from dataclasses import replace
from pathlib import Path

from echokeep.api.deliveries import Explained, Reason, TryMoment
from echokeep.api.hooks import HookEvent
from echokeep.base.errors import usage_error
from echokeep.features.guards import checking
from echokeep.memory.context import Context
from echokeep.model import quoting
from echokeep.search.triggers.events import moment_of
from echokeep.search.triggers.lessons import lessons_for
from echokeep.services.delivery.answering import stopped_by
from echokeep.services.delivery.lesson import Lesson, source_of
from echokeep.services.delivery.moments import lesson_of, lessons_at, room_at
from echokeep.store.projects import GLOBAL, Project

_MISSES = 5


def _event(request: TryMoment) -> HookEvent:
    folder, file = request.project, os.path.join(request.project, request.path)
    if sum(map(bool, (request.prompt, request.command or request.error, request.path or request.text))) > 1:
        raise usage_error("that is more than one moment", fix="Try a prompt, a command or a file.")
    if request.prompt:
        return HookEvent(event="user-prompt-submit", project=folder, prompt=request.prompt)
    if request.error:
        return HookEvent(event="post-tool-use-failure", project=folder, command=request.command, error=request.error)
    if request.path and request.read:
        return HookEvent(event="post-tool-use", project=folder, reads=(file,))
    edits = (
        ((file if request.path else os.path.join(folder, "-"), request.text),) if request.path or request.text else ()
    )
    return HookEvent(event="pre-tool-use", project=folder, command=request.command, edits=edits)


def _reason(lesson: Lesson) -> Reason:
    entry = lesson.entry
    return Reason(
        entry.id, entry.title, source_of(entry), lesson.text, lesson.trigger, lesson.stated, lesson.chance, lesson.why
    )


def explain(ctx: Context, project: Project, request: TryMoment) -> Explained:
    event, project_ids = _event(request), [project.id, GLOBAL]
    moment = moment_of(event, project.checkout_of(Path(request.project, request.path).resolve()))
    if not moment:
        raise usage_error("there is nothing to try", fix="Give a command, a prompt, or a path in the project.")
    with ctx.store.read() as db:
        stops = checking.matching(db.raw, event)
    stopping, firing = stopped_by(ctx, stops), lessons_at(ctx, project_ids, moment)
    named = {lesson.pk for lesson in (*stopping, *firing)}
    misses = [
        replace(lesson_of(match), why=f"{match.why}, but it is held back or better ones take the places")
        if match.fires
        else lesson_of(match)
        for match in lessons_for(ctx, project_ids, moment, limit=len(named) + _MISSES, misses=True)
        if match.pk not in named
    ]
    text = checking.denial(stops[:3], [source_of(lesson.entry) for lesson in stopping[:3]]) or quoting.block(
        quoting.fitted([lesson.quote for lesson in firing], room_at(ctx, moment))
    )
    return Explained(
        list(map(_reason, stopping)), list(map(_reason, firing)), list(map(_reason, misses[:_MISSES])), text
    )

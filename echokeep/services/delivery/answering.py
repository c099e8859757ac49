"""The answer to a hook's event, and its record."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import structlog

from echokeep.api.hooks import HookEvent
from echokeep.features.deliveries import sql as record
from echokeep.features.guards import checking
from echokeep.memory.context import Context
from echokeep.model import quoting
from echokeep.model.propose import clean
from echokeep.search.recall import BYTES_PER_TOKEN
from echokeep.search.triggers.events import moment_of
from echokeep.search.triggers.lessons import prepare
from echokeep.services.delivery.lesson import Lesson, source_of
from echokeep.services.delivery.moments import MOST_LESSONS, lessons_at, room_at
from echokeep.services.delivery.opening import most_important
from echokeep.services.delivery.preloaded import preloaded
from echokeep.services.delivery.recalling import TOKENS_PER_LESSON, count_told, packed
from echokeep.services.delivery.told import Told
from echokeep.store import opening, views
from echokeep.store.projects import GLOBAL, Project

log = structlog.get_logger()

# Claude Code takes under 10,000 characters from a hook, whatever the settings say.
_OPENING_TOKENS = 1700
_OPENING_NOTICES = 3000
_MOMENT_BYTES = 300
# Only the start of a command is kept, and this much of it shows where any secret in that part ends.
_REDACTED_CHARACTERS = 20_000


def _described(ctx: Context, event: HookEvent) -> str:
    """Never the text of an edit or an error, and a prompt only for a person who has prompts captured."""
    files = " ".join(file.removeprefix(f"{event.project}/") for file in (*dict(event.edits), *event.reads))
    text = event.command or files or (event.prompt if ctx.settings.recall.capture_prompts else "")
    return clean(text[:_REDACTED_CHARACTERS], limit=_MOMENT_BYTES)


def _put_on_record(
    ctx: Context, event: HookEvent, project_id: int, lessons: Sequence[Lesson], *, stopped: bool = False
) -> None:
    names = map(clean, (event.session, event.subagent, event.client, event.event))
    answer = record.Answer._make((project_id, ctx.timestamp(), *names, _described(ctx, event), stopped))
    items = [record.Item(each.pk, clean(each.trigger), each.stated, clean(each.why, limit=600)) for each in lessons]
    ctx.store.write_soon(lambda db: record.record(db, answer, items))


def stopped_by(ctx: Context, stops: Sequence[checking.Stop]) -> list[Lesson]:
    pks = [stop.guarded.pk for stop in stops]
    with ctx.store.read() as db:
        entries, hashes = views.load(db, pks), {key.pk: key.hash for key in views.keys(db, pks)}
    return [
        Lesson(pk, hashes[pk], entries[pk], stop.guarded.content, stop.why, str(stop.trigger), stated=True)
        for pk, stop in zip(pks, stops, strict=True)
    ]


def denial(ctx: Context, event: HookEvent) -> str:
    """Why the call must not run; empty if no guard stops it."""
    with ctx.store.read() as db:
        stops = checking.stopping(db.raw, ctx.home.data_dir, event)
    if not stops:
        return ""
    lessons = stopped_by(ctx, stops)
    Told(ctx, event.context_id).add("entry", [lesson.hash for lesson in lessons])
    _put_on_record(ctx, event, stops[0].project_id, lessons, stopped=True)
    log.info("guard.stopped", ids=[lesson.entry.id for lesson in lessons], session=event.session)
    return checking.denial(stops, [source_of(lesson.entry) for lesson in lessons])


def _opening(ctx: Context, event: HookEvent, project: Project, seen: set[str]) -> list[tuple[Lesson, str]]:
    project_ids, loaded = [project.id, GLOBAL], preloaded(ctx, project, event.client)
    prepare(ctx, project_ids)
    with ctx.store.read() as db:
        known = opening.hashes_in(db, project_ids, loaded)
    tokens = min(ctx.settings.recall.session_tokens, _OPENING_TOKENS)
    limit = 1 + tokens // TOKENS_PER_LESSON
    if event.event == "subagent-start":
        tokens, limit = min(tokens, quoting.MOMENT_CHARACTERS // BYTES_PER_TOKEN), MOST_LESSONS
    # Most lines are much longer than the shortest, so a third as many usually fill the room.
    for most in dict.fromkeys((max(limit // 3, min(limit, MOST_LESSONS)), limit)):
        lines = packed(most_important(ctx, project_ids, limit=most, without=known), tokens=tokens)
        if len(lines) < most:
            break
    # Packed first, so that a resumed session gets what is new among the best, and not the second best.
    return [(lesson, line) for lesson, line in lines if lesson.hash not in seen]


def _fitting(notices: Iterable[tuple[str, str]], told: set[str], room: int, *, longest: int) -> dict[str, str]:
    """What does not fit is told at a later event."""
    fresh = {}
    for key, text in notices:
        line = quoting.notice_line(text)[: longest - 1]
        if key not in told and key not in fresh and len(line) < room:
            fresh[key] = line
            room -= len(line) + 1
    return fresh


def reminder(
    ctx: Context,
    event: HookEvent,
    project: Project,
    *,
    notices: Sequence[tuple[str, str]] = (),
    edited: Sequence[str] = (),
) -> str:
    """What the agent is told: notices, each a key and a text, and lessons. `edited` are the session's latest files."""
    told, whole = Told(ctx, event.context_id), quoting.MOMENT_CHARACTERS - quoting.FRAME
    touched = next(iter((*dict(event.edits), *event.reads)), event.project)
    moment = moment_of(event, project.checkout_of(Path(touched).resolve()))
    with told.turn():
        if event.afresh or event.event == "pre-compact":
            told.clear()
        lines: list[tuple[Lesson, str]] = []
        if event.event in ("session-start", "subagent-start"):
            lines = _opening(ctx, event, project, told.items("entry"))
        elif moment:
            found = lessons_at(ctx, [project.id, GLOBAL], moment, seen=told.items("entry"), edited=edited)
            quoted = quoting.fitted([lesson.quote for lesson in found], room_at(ctx, moment))
            lines = list(zip(found, quoted, strict=True))
        room = whole - sum(len(line) + 1 for _, line in lines)
        if event.event == "session-start":
            room = whole = _OPENING_NOTICES
        fresh = _fitting(notices, told.items("notice"), room, longest=whole) if notices else {}
        told.add("notice", list(fresh))
        lessons = [lesson for lesson, _ in lines]
        count_told(ctx, told, lessons)
    if lessons:
        _put_on_record(ctx, event, project.id, lessons)
    return quoting.block([*fresh.values(), *(line for _, line in lines)])

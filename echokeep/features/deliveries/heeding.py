"""Noticing that a command ran although a lesson which forbids it had been delivered."""

import re
from functools import lru_cache

from echokeep.api.hooks import HookEvent
from echokeep.features.deliveries import sql
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.model.triggers import Trigger
from echokeep.search.triggers.lesson import forbidden_commands
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.stated import fires
from echokeep.store import texts, triggers
from echokeep.store.db import Db

_PROHIBITION = re.compile(r"\b(?:never|not|don['’]t|avoid|no|instead of)\b((?:[^.,;\n]|\.(?=\w)){1,80})")


@lru_cache(maxsize=256)
def _forbidden(content: str, stated: tuple[Trigger, ...]) -> list[Trigger]:
    """A stated command counts only if the text speaks against it: "test before `git push`" forbids no push."""
    against = [clause for clause in _PROHIBITION.findall(content.casefold()) if not re.search("without|unless", clause)]
    named = [each for each in stated if each.kind == "command" and _is_named(each, against)]
    return [*named, *forbidden_commands(content)]


def _is_named(trigger: Trigger, clauses: list[str]) -> bool:
    words = set(re.findall(r"\w+", trigger.pattern.casefold()))
    return any(2 * len(words.intersection(re.findall(r"\w+", clause))) >= len(words) for clause in clauses)


def note_run(ctx: Context, event: HookEvent) -> None:
    """Call once the event's command has run, whether or not it failed."""
    with ctx.store.read() as db:
        told = sql.told_in(db, clean(event.session), clean(event.subagent))
        stated, lessons = triggers.stated(db, list(told)), texts.load(db, told)
    moment = Moment("command", command=event.command)
    broken = {
        lesson.pk: str(trigger)
        for lesson in lessons
        for trigger in reversed(_forbidden(lesson.content, tuple(stated[lesson.pk])))
        if fires(trigger, moment)
    }

    def note(db: Db) -> None:
        for pk, trigger in broken.items():
            sql.mark_unheeded(db, told[pk], pk, trigger)

    if broken:
        ctx.store.write_soon(note)

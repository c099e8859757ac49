"""Asking the user's own agent for what needs judgement. Its answers are stored as an agent's, and decide nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from echokeep.api.tending import Batch, Tend, Tended
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.history.sql.finding import short_messages
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.model.triggers import parse_trigger
from echokeep.services import stating
from echokeep.services import suggestions as deciding
from echokeep.store import meta, suggestions, tending, triggers, views
from echokeep.store.db import Db
from echokeep.store.views import Key

LESSONS, SUGGESTIONS, MESSAGES = 20, 8, 30
_MOST_PROPOSED = 50
_CHARACTERS = 1000
_PAGE = 200
_AGENT = "agent"


def _cursor(project_id: int) -> str:
    return f"tended:{project_id}"


def _without_triggers(db: Db, project_id: int, after: int) -> Iterator[int]:
    while page := tending.lessons_after(db, project_id, after=after, limit=_PAGE):
        yield from (pk for pk, stated in triggers.stated(db, page).items() if not stated)
        after = page[-1]


def batch(ctx: Context, project_id: int) -> Batch:
    """It goes on where the last answer ended. It holds nothing of another project."""
    waiting = deciding.listed(ctx, [project_id], "open").suggestions
    unadvised = [each for each in waiting if not each.advice and each.kind not in ("proposed", "guard")]
    with ctx.store.read() as db:
        lessons = islice(_without_triggers(db, project_id, int(meta.get(db, _cursor(project_id)) or 0)), LESSONS)
        messages = short_messages(db, project_id, characters=400, limit=MESSAGES)
        return Batch(list(views.load(db, list(lessons)).values()), unadvised[:SUGGESTIONS], messages)


def _bounded(text: str) -> str:
    if len(text) > _CHARACTERS or not (cleaned := clean(text).strip()):
        raise usage_error(f"it must hold 1 to {_CHARACTERS:,} characters", fix="Put it more briefly.")
    return cleaned


def _propose(ctx: Context, db: Db, project_id: int, text: str, when: list[str]) -> bool:
    if sum(each.kind == "proposed" for each in suggestions.in_state(db, [project_id], "open")) >= _MOST_PROPOSED:
        raise usage_error(
            f"{_MOST_PROPOSED} proposed lessons are waiting", fix="Ask the user to run `echokeep review`."
        )
    details = {"lesson": _bounded(text), "when": "\n".join(str(parse_trigger(clean(each))) for each in when[:20])}
    key, reason = " ".join(details["lesson"].lower().split()), "an agent proposes this lesson"
    return suggestions.suggest(db, project_id, "proposed", [], reason, key=key, at=ctx.timestamp(), details=details)


def take_answer(ctx: Context, project_id: int, answer: Tend, find: Callable[[str], Key]) -> Tended:
    """A part that is wrong is reported, and the rest is taken."""
    done = Tended()

    @contextmanager
    def part(name: str) -> Iterator[Db]:
        try:
            with ctx.store.write() as db:
                yield db
        except EchokeepError as error:
            done.problems.append(f"{clean(name)[:40]}: {error.message}. {error.fix}")

    if max(len(answer.triggers), len(answer.advice), len(answer.lessons)) > 5 * LESSONS:
        raise usage_error(f"an answer holds at most {5 * LESSONS} of each kind", fix="Answer one batch at a time.")
    for entry_id, stated in answer.triggers.items():
        with part(entry_id) as db:
            key = find(entry_id)
            stating.add(ctx, db, key, [parse_trigger(each) for each in stated], by=_AGENT)
            meta.put(db, _cursor(project_id), str(max(key.pk, int(meta.get(db, _cursor(project_id)) or 0))))
            done.triggers += len(stated)
    for name, advice in answer.advice.items():
        with part(name) as db:
            suggestions.advise(db, deciding.require(db, [project_id], name).pk, _bounded(advice))
            done.advice += 1
    for text, when in answer.lessons.items():
        with part(text) as db:
            done.proposed += _propose(ctx, db, project_id, text, when)
    return done

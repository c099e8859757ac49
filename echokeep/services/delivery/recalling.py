"""Entries that a search finds, and packing lessons into a budget of tokens."""

from collections.abc import Sequence
from dataclasses import replace

import structlog

from echokeep.api.search import Recalled
from echokeep.memory.context import Context
from echokeep.model import quoting
from echokeep.model.terms import terms
from echokeep.search.query import Query
from echokeep.search.recall import BYTES_PER_TOKEN
from echokeep.search.search import search
from echokeep.search.snippets import Snippets
from echokeep.services.delivery.lesson import EXCERPT, Lesson
from echokeep.services.delivery.opening import most_important
from echokeep.services.delivery.told import Told
from echokeep.services.delivery.vetting import vet
from echokeep.store import ageing

log = structlog.get_logger()

# What is marked wrong, and goes quiet, when a prompt brought an entry by its wording alone.
SIMILAR = "prompt:(similar wording)"
# About what a short line takes.
TOKENS_PER_LESSON = 15
_SHORTEST_LINE = 120
# An id and a source alone take about this much.
_NO_ROOM = 40


def found_by(ctx: Context, query: Query) -> list[Lesson]:
    hits = search(ctx, replace(query, filter=replace(query.filter, injectable=True))).hits
    snippets, why = Snippets(terms(query.text)), "its wording is close to the prompt's"
    return [Lesson(hit.pk, hit.hash, hit.entry, snippets.of(hit.entry.content, EXCERPT), why, SIMILAR) for hit in hits]


def packed(lessons: Sequence[Lesson], *, tokens: int) -> list[tuple[Lesson, str]]:
    """As many as fit in a block, each with its line. The last one is cut short if need be."""
    room, lines = tokens * BYTES_PER_TOKEN - quoting.FRAME, []
    for lesson in lessons:
        if room < _NO_ROOM:
            break
        line = quoting.line(quote := lesson.quote).encode()
        if len(line) >= room:
            # A warning is never cut off the text that it is about.
            if room < max(_SHORTEST_LINE, len(quoting.line(quote._replace(text="")).encode()) + 40):
                continue
            line = line[: room - 4].decode(errors="ignore").encode() + "…".encode()
        room -= len(line) + 1
        lines.append((lesson, line.decode()))
    return lines


def count_told(ctx: Context, told: Told, lessons: Sequence[Lesson]) -> None:
    if lessons:
        told.add("entry", [lesson.hash for lesson in lessons])
        ctx.store.write_soon(lambda db: ageing.count_injection(db, [lesson.pk for lesson in lessons]))
        log.debug("recall.injected", ids=[lesson.entry.id for lesson in lessons])


def recall(ctx: Context, query: Query, *, tokens: int, session: str | None = None) -> Recalled:
    """What bears on the query or, with no query, what matters most. A session is shown each text once."""
    told = Told(ctx, session or "")
    seen = told.items("entry")
    if query.text.strip():
        found = found_by(ctx, replace(query, exclude=seen))
        with ctx.store.read() as db:
            lessons = vet(ctx, db, found)
    else:
        lessons = most_important(ctx, query.filter.project_ids, limit=query.limit)
    lines = packed([lesson for lesson in lessons if lesson.hash not in seen], tokens=tokens)
    count_told(ctx, told, [lesson for lesson, _ in lines])
    text = quoting.block([line for _, line in lines])
    return Recalled(text, [lesson.entry for lesson, _ in lines], -(-len(text.encode()) // BYTES_PER_TOKEN))

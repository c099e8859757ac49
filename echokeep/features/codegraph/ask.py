"""An answer put together from what is known: entries, bug sessions and the code. Every word is extracted."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from echokeep.api.code import Answer, Definition, Passage
from echokeep.api.entries import Entry
from echokeep.base.errors import BadFile
from echokeep.base.files import stamp
from echokeep.features.codegraph import queries
from echokeep.features.codegraph.facts import words_of
from echokeep.features.codegraph.mentions import mentions
from echokeep.features.codegraph.resolve import Resolver
from echokeep.features.codegraph.rule_ties import RULE_KINDS
from echokeep.features.codegraph.selection import is_test
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sources import as_text, read_source
from echokeep.features.codegraph.sql.graph import Graph
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.model.terms import STOP_WORDS, terms
from echokeep.search import search
from echokeep.search.query import Found, Query
from echokeep.search.ranking import Floor, rarity
from echokeep.search.recall import BYTES_PER_TOKEN
from echokeep.search.snippets import Snippets
from echokeep.store.views import Filter

NOTHING = "Nothing relevant is known about this."
_PER_SOURCE = 6
_LISTED = 5
_EXCERPT_LINES = 12
_SHORTEST_PASSAGE = 120
# The share of a question's words, weighted by rarity, that a symbol's name and doc must hold.
_CODE_COVERAGE = 0.6
_SUFFIX = re.compile(r"(?<=[a-z]{4})(?:ations?|ing|ies|ied|ed|es|ly|s|y|e)$")
# Words that ask about code without saying which.
_ASKING = re.compile(
    r"(?:call|defin|implement|handl|happen|locat|work|us)(?:e|es|s|ed|ers?)?|code|function|method|class"
)


def _size(text: object) -> int:
    return len(str(text).encode())


def _by_words(graph: Graph, question: str) -> list[Definition]:
    words = (word for word in words_of(question) if word not in STOP_WORDS and not _ASKING.fullmatch(word))
    stems = {_SUFFIX.sub("", word) for word in words if len(word) > 1}
    total, weights = graph.symbol_count(), {}
    held: Counter[int] = Counter()
    # Short words match only whole: `go` is not the start of `goal`.
    for stem in sorted(stems):
        ids = graph.with_word(stem if len(stem) > 3 else f"{stem} ")
        weights[stem] = round(1000 * rarity(max(len(ids), 1), total))
        held.update(dict.fromkeys(ids, weights[stem]))
    floor = _CODE_COVERAGE * sum(weights.values())
    relevant = heapq.nlargest(500, (pk for pk in held if held[pk] >= floor), key=held.__getitem__)

    def rank(item: tuple[int, Definition]) -> tuple[object, ...]:
        pk, one = item
        name = words_of(one.name)
        in_name = sum(weight for stem, weight in weights.items() if any(word.startswith(stem) for word in name))
        return is_test(one.path), -held[pk] - in_name, one.kind == "variable", len(name), one.path, one.line

    return [one for _, one in sorted(graph.definitions(relevant).items(), key=rank)]


def _listed(lead: str, items: list[str]) -> list[str]:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return [f"{lead} {', '.join(items[:_LISTED])}{more}."] if items else []


def _excerpt(ctx: Context, root: Path, graph: Graph, one: Definition) -> str:
    """The symbol's first lines; its stored outline if the file has changed since the crawl."""
    crawled = (graph.file(one.path)[0] or "").partition(" ")[0]
    try:
        unchanged = one.kind != "variable" and stamp(root / one.path) == crawled
        source = read_source(root, one.path, limit=ctx.settings.of(CodeSettings).file_bytes) if unchanged else None
    except BadFile:
        source = None
    if source is None:
        return "\n".join(filter(None, (one.signature, one.doc)))
    # Cleaned whole, since a cut could leave half a secret.
    lines = clean("\n".join(as_text(source).split("\n")[one.line - 1 : one.end_line])).split("\n")
    shown = "\n".join(lines[:_EXCERPT_LINES]) + "\n…" * (len(lines) > _EXCERPT_LINES)
    return shown if one.doc[:20] in " ".join(shown.split()) else f"{one.doc}\n{shown}"


def _code(ctx: Context, root: Path, graph: Graph, question: str) -> Iterator[Passage]:
    cited, resolver = mentions(question), Resolver(graph)
    paths = [found[0] for place in cited.places if len(found := graph.files_named(place.path)) == 1]
    for path in list(dict.fromkeys(paths))[:_PER_SOURCE]:
        lines = _listed("Defines", [one.name for one in queries.find(graph, path) if "." not in one.name])
        lines += _listed("Imports", [one.path for one in queries.dependencies(graph, path)[0]])
        lines += _listed("Imported by", [f"{one.path}:{one.line}" for one in queries.dependents(graph, path)])
        if lines:
            yield Passage("code", f"{path}:1", "file", "\n".join(lines), [])
    named = sorted(
        (one for name in cited.names for one in queries.exactly(graph, name)), key=lambda one: is_test(one.path)
    )
    for one in (list(dict.fromkeys(named)) or _by_words(graph, question))[:_PER_SOURCE]:
        sites = queries.callers(resolver, one)[0]
        called = _listed("Called by", [f"{site.caller or 'the top level'} ({site.path}:{site.line})" for site in sites])
        text = "\n".join([*called, _excerpt(ctx, root, graph, one)])
        yield Passage("code", f"{one.path}:{one.line}", f"{one.kind} {one.name}", text, [])


def _place(entry: Entry) -> str | None:
    return f"{entry.source}:{entry.line}" if entry.kind in RULE_KINDS and entry.line else None


def _fit(passages: list[Passage], question: str, tokens: int) -> list[Passage]:
    """As many as fit, best first. None takes more than its share while others wait."""
    room, snippets, kept = tokens * BYTES_PER_TOKEN, Snippets(terms(question)), []
    for index, passage in enumerate(passages):
        share = max(room // min(len(passages) - index, 3), min(room, 3 * _SHORTEST_PASSAGE))
        if _size(passage) > share:
            width = share - _size(replace(passage, text="")) - 2 * _size("…")
            if width < _SHORTEST_PASSAGE:
                continue
            text = passage.text if passage.source == "code" else snippets.of(passage.text, width)
            if _size(text) > width + 2 * _size("…"):
                text = text.encode()[:width].decode(errors="ignore") + "…"
            passage = replace(passage, text=text)
        kept.append(passage)
        room -= _size(passage) + len("\n\n")
    return kept


def ask(
    ctx: Context, question: str, project_ids: list[int], root: Path, *, tokens: int, context_files: tuple[str, ...]
) -> Answer:
    """The first of `project_ids` is the project at `root`."""
    # An answer claims more than a list of results does, so it takes recall's stricter similarity.
    floor = Floor(max(ctx.settings.search.min_coverage, 0.4), ctx.settings.recall.min_similarity)
    query = Query(question, Filter(project_ids), _PER_SOURCE, floor=floor, context_files=context_files)
    found = search.search(ctx, replace(query, rerank=True))
    # Bug sessions are searched apart, so that many memories cannot crowd them out.
    bugs = search.search(ctx, replace(query, filter=Filter(project_ids, kind="beetl"), limit=_PER_SOURCE // 2))
    hits = {hit.entry.id: hit for hit in (*found.hits, *bugs.hits)}
    known = [
        Passage("bug" if e.kind == "beetl" else "memory", e.id, e.title, e.content, e.warnings, _place(e))
        for e in (hit.entry for hit in hits.values())
    ]
    with ctx.store.read() as db:
        code = list(_code(ctx, root, Graph(db, project_ids[0]), question))
    by_source = ([passage for passage in known if passage.source == source] for source in ("memory", "bug"))
    ranked = [passage for group in zip_longest(*by_source, code) for passage in group if passage]
    kept = _fit(ranked, question, tokens)
    search.record(ctx, query, Found([hits[passage.ref] for passage in kept if passage.source != "code"]))
    answer = "\n\n".join(map(str, kept)) or ("What is relevant does not fit the budget." if ranked else NOTHING)
    return Answer(answer, kept, math.ceil(_size(answer) / BYTES_PER_TOKEN), len(ranked) - len(kept))

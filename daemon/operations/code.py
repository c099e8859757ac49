"""The code graph, and `ask`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.code import (
    Answered,
    Ask,
    Callers,
    Citer,
    CodeVersion,
    Crawl,
    Crawled,
    Dependencies,
    FindSymbols,
    Impact,
    ListCallers,
    ListDependencies,
    ShowImpact,
    Symbols,
)
from echokeep.base.errors import EchokeepError
from echokeep.features.codegraph import ask as asking
from echokeep.features.codegraph import crawl as crawling
from echokeep.features.codegraph import queries, repository, staleness
from echokeep.features.codegraph.resolve import Resolver
from echokeep.features.codegraph.selection import is_test, language_of
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import cited, crawls
from echokeep.features.codegraph.sql.graph import Graph
from echokeep.memory import projects
from echokeep.store import views
from echokeep.store.projects import GLOBAL, Project


@operation(catch_up=False)
def crawl(app: App, request: Crawl) -> Crawled:
    found = projects.ensure(app, request.project)
    crawled = crawling.crawl(app, found, dry_run=request.dry_run, progress=app.progress)
    if request.auto is not None and not request.dry_run:
        with app.store.write() as db:
            crawls.update(db, found.id, auto=request.auto)
        crawled.auto = request.auto
    return crawled


def _reflecting(project: Project, last: crawls.Crawl) -> CodeVersion:
    notices = {
        "This project has not been crawled, so its code had no part; run `echokeep crawl`.": not last.at,
        "A crawl is under way or was cut short, so the graph may be incomplete.": last.at and not last.layout,
        "HEAD has moved since the crawl; run `echokeep crawl`.": (
            last.at and repository.head(project.path) != last.commit_id
        ),
    }
    applying = [notice for notice, applies in notices.items() if applies]
    return CodeVersion(commit=last.commit_id, uncommitted=last.uncommitted, notices=applying)


@contextmanager
def _graph(app: App, project: Project) -> Iterator[tuple[Graph, CodeVersion]]:
    with app.store.read() as db:
        last = crawls.get(db, project.id)
        if not last.at:
            message = "this project has no code graph yet"
            raise EchokeepError("NOT_CRAWLED", message, fix="Run `echokeep crawl`.", path=project.path)
        yield Graph(db, project.id), _reflecting(project, last)


def _relative(project: Project, folder: str, given: str) -> str:
    """A file, with or without `:name` after it, as the graph has it. It may be given from the caller's folder."""
    written, colon, name = given.partition(":")
    path = Path(os.path.realpath(Path(folder, written)))
    checkout = project.checkout_of(path)
    if language_of(written) and os.path.isfile(path) and path.is_relative_to(checkout):
        return f"{path.relative_to(checkout)}{colon}{name}"
    return given.removeprefix("./").removeprefix(f"{project.path}/")


@operation(catch_up=False)
def find(app: App, request: FindSymbols) -> Symbols:
    found = projects.require(app, request.project)
    with _graph(app, found) as (graph, about):
        symbols = queries.find(graph, _relative(found, request.project, request.name))
    about.note_cut(request.limit, symbols=symbols)
    return Symbols(symbols[: request.limit], **vars(about))


@operation(catch_up=False)
def callers(app: App, request: ListCallers) -> Callers:
    found = projects.require(app, request.project)
    with _graph(app, found) as (graph, about):
        meant = queries.the_symbol(graph, _relative(found, request.project, request.symbol))
        certain, unresolved = queries.callers(Resolver(graph), meant)
    about.note_cut(request.limit, callers=certain, unresolved=unresolved)
    return Callers(meant, certain[: request.limit], unresolved[: request.limit], **vars(about))


@operation(catch_up=False)
def deps(app: App, request: ListDependencies) -> Dependencies:
    found = projects.require(app, request.project)
    with _graph(app, found) as (graph, about):
        meant = queries.the_file(graph, _relative(found, request.project, request.path))
        (imports, external), importers = queries.dependencies(graph, meant), queries.dependents(graph, meant)
        if skipped := graph.file(meant)[1]:
            about.notices.append(f"This file was skipped ({skipped}), so its imports are not known.")
    about.note_cut(request.limit, imports=imports, external=external, importers=importers)
    return Dependencies(
        meant, imports[: request.limit], external[: request.limit], importers[: request.limit], **vars(about)
    )


@operation()
def impact(app: App, request: ShowImpact) -> Impact:
    found = projects.require(app, request.project)
    target, name = _relative(found, request.project, request.target), None
    with _graph(app, found) as (graph, about):
        if language_of(target) and ("/" in target or graph.files_named(target)):
            path = queries.the_file(graph, target)
            affected = queries.file_impact(graph, path, depth=request.depth)
        else:
            symbol = queries.the_symbol(graph, target)
            path, name = symbol.path, symbol.name
            affected, unresolved = queries.symbol_impact(graph, symbol, depth=request.depth)
            if unresolved:
                about.notices.append(f"{unresolved} call(s) of this name are unresolved; `code callers` lists them.")
    staleness.check(app, found)
    with app.store.read() as db:
        ties = cited.about(db, found.id, [path])
        pks = list(dict.fromkeys(pk for pk, tie in ties if not name or f"{tie.symbol}.".startswith(f"{name}.")))
        entries = [
            Citer(entry.id, entry.title, entry.warnings) for entry in views.load(db, pks[: request.limit]).values()
        ]
    tests = sorted({one.path for one in affected if is_test(one.path)})
    about.note_cut(request.limit, affected=affected, tests=tests, entries=pks)
    return Impact(path, name, affected[: request.limit], tests[: request.limit], entries, **vars(about))


@operation()
def ask(app: App, request: Ask) -> Answered:
    found = projects.require(app, request.project)
    budget = request.tokens or app.settings.of(CodeSettings).ask_tokens
    answer = asking.ask(
        app, request.question, [found.id, GLOBAL], found.path, tokens=budget, context_files=request.context_files
    )
    with app.store.read() as db:
        last = crawls.get(db, found.id)
    return Answered(**vars(answer), **vars(_reflecting(found, last)))

"""The code graph, and `ask`."""

import os
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.fields import Count
from echokeep.base.errors import EchokeepError
from echokeep.features.codegraph import ask as asking
from echokeep.features.codegraph import crawl as crawling
from echokeep.features.codegraph import queries, repository, staleness
from echokeep.features.codegraph.queries import Affected, CallSite, Dependency
from echokeep.features.codegraph.resolve import Resolver
from echokeep.features.codegraph.selection import is_test, language_of
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import cited, crawls
from echokeep.features.codegraph.sql.graph import Definition, Graph
from echokeep.memory import projects
from echokeep.store import views
from echokeep.store.projects import GLOBAL, Project


def _worded(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text.encode(errors="replace").decode().strip()


Text = Annotated[str, AfterValidator(_worded)]
Name = Annotated[Text, Field(max_length=4096)]


@operation("crawl", catch_up=False)
def crawl(app: App, *, project: str, auto: bool | None = None, dry_run: bool = False) -> crawling.Crawled:
    found = projects.ensure(app, project)
    crawled = crawling.crawl(app, found, dry_run=dry_run, progress=app.progress)
    if auto is not None and not dry_run:
        with app.store.write() as db:
            crawls.update(db, found.id, auto=auto)
        crawled.auto = auto
    return crawled


@dataclass(kw_only=True)
class CodeVersion:
    """Which code an answer is about."""

    commit: str | None
    uncommitted: int
    notices: list[str]

    def note_cut(self, limit: int, **lists: Sized) -> None:
        cut = {name: len(items) for name, items in lists.items() if len(items) > limit}
        self.notices += [f"Only {limit} of {count} {name} are listed; raise the limit." for name, count in cut.items()]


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


@dataclass
class Symbols(CodeVersion):
    symbols: list[Definition]


@operation("code.find", catch_up=False)
def find(app: App, *, project: str, name: Name, limit: Count = 50) -> Symbols:
    found = projects.require(app, project)
    with _graph(app, found) as (graph, about):
        symbols = queries.find(graph, _relative(found, project, name))
    about.note_cut(limit, symbols=symbols)
    return Symbols(symbols[:limit], **vars(about))


@dataclass
class Callers(CodeVersion):
    symbol: Definition
    callers: list[CallSite]
    unresolved: list[CallSite]  # calls of the same name whose target only running the code would tell


@operation("code.callers", catch_up=False)
def callers(app: App, *, project: str, symbol: Name, limit: Count = 50) -> Callers:
    found = projects.require(app, project)
    with _graph(app, found) as (graph, about):
        meant = queries.the_symbol(graph, _relative(found, project, symbol))
        certain, unresolved = queries.callers(Resolver(graph), meant)
    about.note_cut(limit, callers=certain, unresolved=unresolved)
    return Callers(meant, certain[:limit], unresolved[:limit], **vars(about))


@dataclass
class Dependencies(CodeVersion):
    path: str
    imports: list[Dependency]
    external: list[str]
    imported_by: list[Dependency]


@operation("code.deps", catch_up=False)
def deps(app: App, *, project: str, path: Name, limit: Count = 50) -> Dependencies:
    found = projects.require(app, project)
    with _graph(app, found) as (graph, about):
        meant = queries.the_file(graph, _relative(found, project, path))
        (imports, external), importers = queries.dependencies(graph, meant), queries.dependents(graph, meant)
        if skipped := graph.file(meant)[1]:
            about.notices.append(f"This file was skipped ({skipped}), so its imports are not known.")
    about.note_cut(limit, imports=imports, external=external, importers=importers)
    return Dependencies(meant, imports[:limit], external[:limit], importers[:limit], **vars(about))


@dataclass
class Citer:
    id: str
    title: str
    warnings: list[str]


@dataclass
class Impact(CodeVersion):
    path: str
    symbol: str | None
    affected: list[Affected]
    tests: list[str]
    entries: list[Citer]


@operation("code.impact")
def impact(app: App, *, project: str, target: Name, depth: Count = 3, limit: Count = 50) -> Impact:
    found = projects.require(app, project)
    target, name = _relative(found, project, target), None
    with _graph(app, found) as (graph, about):
        if language_of(target) and ("/" in target or graph.files_named(target)):
            path = queries.the_file(graph, target)
            affected = queries.file_impact(graph, path, depth=depth)
        else:
            symbol = queries.the_symbol(graph, target)
            path, name = symbol.path, symbol.name
            affected, unresolved = queries.symbol_impact(graph, symbol, depth=depth)
            if unresolved:
                about.notices.append(f"{unresolved} call(s) of this name are unresolved; `code callers` lists them.")
    staleness.check(app, found)
    with app.store.read() as db:
        ties = cited.about(db, found.id, [path])
        pks = list(dict.fromkeys(pk for pk, tie in ties if not name or f"{tie.symbol}.".startswith(f"{name}.")))
        entries = [Citer(entry.id, entry.title, entry.warnings) for entry in views.load(db, pks[:limit]).values()]
    tests = sorted({one.path for one in affected if is_test(one.path)})
    about.note_cut(limit, affected=affected, tests=tests, entries=pks)
    return Impact(path, name, affected[:limit], tests[:limit], entries, **vars(about))


@dataclass
class Answered(asking.Answer, CodeVersion):
    pass


@operation("ask")
def ask(
    app: App,
    *,
    project: str,
    question: Text,
    tokens: Annotated[int, Field(ge=100, le=10**6)] | None = None,
    context_files: tuple[str, ...] = (),
) -> Answered:
    found = projects.require(app, project)
    budget = tokens or app.settings.of(CodeSettings).ask_tokens
    answer = asking.ask(app, question, [found.id, GLOBAL], found.path, tokens=budget, context_files=context_files)
    with app.store.read() as db:
        last = crawls.get(db, found.id)
    return Answered(**vars(answer), **vars(_reflecting(found, last)))

"""crawl, code, stale and ask."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from daemon.cli.commands.entries import heading
from daemon.cli.frame import CURATE, FIND, ContextFiles, DryRun, ProjectOption, command, group, send, where
from daemon.cli.output import emit, note, say, table
from echokeep.api.code import (
    Affected,
    Answered,
    Ask,
    Callers,
    CallSite,
    CodeVersion,
    Crawl,
    Crawled,
    Definition,
    Dependencies,
    Dependency,
    FindSymbols,
    Impact,
    ListCallers,
    ListDependencies,
    ListStale,
    ShowImpact,
    Stale,
    Symbols,
)

app = typer.Typer()
code_commands = group(app, "code", FIND, "Find definitions, callers and imports in the project's code.")

Limit = Annotated[int, typer.Option(min=1, help="The most rows in each list.")]
AboutCode = TypeVar("AboutCode", bound=CodeVersion)
_SYMBOL = "`name`, `Class.name` or `path:name`"


def _reflects(reply: CodeVersion | Crawled) -> str:
    commit = f"commit {reply.commit[:12]}" if reply.commit else "no commit"
    changes = f", with uncommitted changes to {reply.uncommitted} file(s)" if reply.uncommitted else ""
    return f"The graph reflects {commit}{changes}."


def _answer(reply: AboutCode, body: Callable[[AboutCode], object]) -> None:
    def for_people(reply: AboutCode) -> None:
        body(reply)
        for notice in [_reflects(reply)] * bool(reply.commit or reply.uncommitted) + reply.notices:
            note(notice)

    emit(reply, for_people)


def _at(item: Definition | CallSite | Dependency | Affected) -> str:
    return f"{item.path}:{item.line}" if item.line else item.path


def _section(title: str, lines: list[str], *, always: bool = False) -> None:
    if lines or always:
        say(title, bold=True)
        for line in lines or ["none"]:
            say(f"  {line}")


def _print_crawled(reply: Crawled) -> None:
    parsed, removed = ("would parse", "remove") if reply.dry_run else ("parsed", "removed")
    say(f"{reply.files} source file(s): {parsed} {reply.parsed}, {removed} {reply.removed}.")
    if reply.skipped:
        say(f"Skipped: {', '.join(f'{count} {reason}' for reason, count in reply.skipped.items())}.")
    if reply.map_updated:
        say(f"Project map updated: {', '.join(reply.map_updated)}.")
    if not reply.dry_run:
        say(_reflects(reply))
        say("The daemon keeps it fresh." if reply.auto else "Add --auto to have the daemon keep it fresh.")


@command(app, "crawl", FIND)
def crawl(
    auto: Annotated[
        bool | None, typer.Option("--auto/--no-auto", help="Whether the daemon crawls this project on a schedule.")
    ] = None,
    dry_run: DryRun = False,
    project: ProjectOption = None,
) -> None:
    """Read the project's code, for `ask` and `code`.

    This builds or refreshes the code graph and the project map.
    """
    emit(send(Crawl(project=where(project), auto=auto, dry_run=dry_run)), _print_crawled)


def _print_symbols(reply: Symbols) -> None:
    rows = ((_at(one), one.kind, one.name, one.signature) for one in reply.symbols)
    table(("Where", "Kind", "Name", "Signature"), rows, empty="No symbols.")


@command(code_commands, "find")
def find(
    name: Annotated[str, typer.Argument(help="A name or part of one, or a file for all its symbols.")],
    limit: Limit = 50,
    project: ProjectOption = None,
) -> None:
    """Find where a symbol is defined."""
    _answer(send(FindSymbols(project=where(project), name=name, limit=limit)), _print_symbols)


def _print_callers(reply: Callers) -> None:
    def sites(calls: list[CallSite]) -> list[str]:
        return [f"{_at(site)}  {site.caller or '(top level)'}" for site in calls]

    _section(f"Callers of {reply.symbol.name} ({_at(reply.symbol)})", sites(reply.callers), always=True)
    _section("Unresolved calls of the same name", sites(reply.unresolved))


@command(code_commands, "callers")
def callers(
    symbol: Annotated[str, typer.Argument(help=f"{_SYMBOL}.")], limit: Limit = 50, project: ProjectOption = None
) -> None:
    """List the calls of a symbol."""
    _answer(send(ListCallers(project=where(project), symbol=symbol, limit=limit)), _print_callers)


def _print_dependencies(reply: Dependencies) -> None:
    _section(f"{reply.path} imports", [one.path for one in reply.imports], always=True)
    _section("From outside the project", reply.external)
    _section("Imported by", list(map(_at, reply.imported_by)), always=True)


@command(code_commands, "deps")
def deps(
    path: Annotated[str, typer.Argument(help="A source file.")], limit: Limit = 50, project: ProjectOption = None
) -> None:
    """List what a file imports, and what imports it."""
    _answer(send(ListDependencies(project=where(project), path=path, limit=limit)), _print_dependencies)


def _print_impact(reply: Impact) -> None:
    rows = ((one.depth, one.via, _at(one), one.symbol) for one in reply.affected)
    table(("Depth", "Via", "Where", "Symbol"), rows, empty="Nothing is known to depend on it.")
    _section("Tests", reply.tests)
    _section("Entries that cite it", ["  ".join([e.id, e.title, *e.warnings]) for e in reply.entries])


@command(code_commands, "impact")
def impact(
    target: Annotated[str, typer.Argument(help=f"A source file, or {_SYMBOL}.")],
    depth: Annotated[int, typer.Option(min=1, help="How many steps to follow.")] = 3,
    limit: Limit = 50,
    project: ProjectOption = None,
) -> None:
    """List the code, tests and entries that a change would reach."""
    _answer(send(ShowImpact(project=where(project), target=target, depth=depth, limit=limit)), _print_impact)


def _print_stale(reply: Stale) -> None:
    for entry in reply.entries:
        heading(entry)
        say()
    say("Confirm or retire each with `echokeep review`." if reply.entries else "No stale entries.")
    for notice in reply.notices:
        note(notice)


@command(app, "stale", CURATE)
def stale(project: ProjectOption = None) -> None:
    """List the entries whose cited code was deleted or changed."""
    emit(send(ListStale(project=where(project))), _print_stale)


def _print_answer(reply: Answered) -> None:
    say(reply.answer)
    if reply.left_out:
        note(f"{reply.left_out} more passage(s) did not fit; raise --max-tokens.")


@command(app, "ask", FIND)
def ask(
    question: Annotated[list[str], typer.Argument(help="Any text.")],
    max_tokens: Annotated[int | None, typer.Option(min=100, help="The budget, at four bytes a token.")] = None,
    context_file: ContextFiles = None,
    project: ProjectOption = None,
) -> None:
    """Quote the entries and the code that answer a question.

    Every passage comes with its source.
    """
    reply = send(
        Ask(
            project=where(project),
            question=" ".join(question),
            tokens=max_tokens,
            context_files=tuple(context_file or ()),
        )
    )
    _answer(reply, _print_answer)

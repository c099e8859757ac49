"""search, list and show."""

from collections.abc import Mapping
from typing import Annotated, Literal, cast

import typer

from daemon.cli.frame import DAILY, FIND, ContextFiles, EntryId, ProjectOption, ScopeOption, command, send, where
from daemon.cli.output import emit, note, say, table
from echokeep.api.entries import Entries, Entry, Event, Layer, Tier
from echokeep.api.messages import as_json
from echokeep.api.search import ListEntries, Results, Search, Show, Shown

app = typer.Typer()

# A tier or a layer is taken as any text here: the daemon folds its case and checks it.
TierOption = Annotated[str | None, typer.Option(help="etched, notes, inscribed, observations or traced.")]
RoleOption = Annotated[str | None, typer.Option(help="Only entries of this role.")]
SinceOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only entries of this day or later.")]
UntilOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only entries of this day or earlier.")]


def heading(entry: Entry) -> None:
    say(f"{entry.id}  {entry.title}", bold=True)
    facts: list[str] = [entry.tier, entry.layer, entry.date, entry.role]
    facts += [f"verified by {entry.verified_by}"] * entry.verified
    facts += [entry.state.upper()] * (entry.state != "active")
    say(f"  {' · '.join(facts)} · {entry.path}" + (f":{entry.line}" if entry.line else ""))
    for warning in entry.warnings:
        say(f"  ! {warning}")


def _figures(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items() if isinstance(value, int | float))


def print_results(reply: Results) -> None:
    for result in reply.results:
        heading(result)
        say(f"  {result.snippet}")
        if parts := result.explain:
            say(f"  {_figures(as_json(parts))}\n  factors: {_figures(parts.factors)}")
        say()
    if not reply.results:
        say("No results.")
    for notice in reply.notices:
        note(notice.replace("ask for archived entries", "add --archived"))


def print_entries(reply: Entries) -> None:
    rows = ((e.id, e.date, e.tier, e.layer, e.role, "; ".join([e.title, *e.warnings])) for e in reply.entries)
    table(("Id", "Date", "Tier", "Layer", "Role", "Title"), rows, empty="No entries.", paged=True)


@command(app, "search", DAILY)
def search(
    query: Annotated[list[str], typer.Argument(help="Any text. Put `--` before text that starts with a dash.")],
    scope: Annotated[
        Literal["project", "global", "all", "everywhere"],
        typer.Option(case_sensitive=False, help="This project, the global echoes, both, or every project."),
    ] = "project",
    limit: Annotated[int, typer.Option(min=1, help="The most results.")] = 10,
    archived: Annotated[bool, typer.Option("--archived", help="Include archival entries.")] = False,
    since: SinceOption = None,
    until: UntilOption = None,
    tier: TierOption = None,
    role: RoleOption = None,
    context_file: ContextFiles = None,
    no_record: Annotated[bool, typer.Option("--no-record", help="Do not count this as a use.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
    no_rerank: Annotated[bool, typer.Option("--no-rerank", help="Answer sooner, in a rougher order.")] = False,
    project: ProjectOption = None,
) -> None:
    """Search the memory, by words and by meaning."""
    request = Search(
        project=where(project),
        query=" ".join(query),
        scope=scope,
        limit=limit,
        archived=archived,
        since=since,
        until=until,
        tier=cast(Tier | None, tier),
        role=role,
        context_files=tuple(context_file or ()),
        record=not no_record,
        explain=explain,
        rerank=not no_rerank,
    )
    emit(send(request), print_results)


@command(app, "list", FIND)
def list_entries(
    layer: Annotated[str | None, typer.Option(help="working, episodic, semantic or archival.")] = None,
    tier: TierOption = None,
    role: RoleOption = None,
    scope: ScopeOption = "project",
    project: ProjectOption = None,
) -> None:
    """List the active entries, archival ones too."""
    request = ListEntries(
        project=where(project),
        layer=cast(Layer | None, layer),
        tier=cast(Tier | None, tier),
        role=role,
        scope=scope or "project",
    )
    emit(send(request), print_entries)


def _print_shown(entry: Shown) -> None:
    heading(entry)
    say(f"\n{entry.content}\n")
    guard = entry.guard
    facts = {
        "source": entry.source,
        "evidence": entry.evidence,
        "category": entry.category,
        "domain": entry.domain,
        "author": entry.author,
        "confidence": entry.confidence,
        "decay_score": entry.decay_score,
        "access_count": entry.access_count,
        "when": ", ".join(entry.triggers),
        "guard": guard and guard.mode + (f", suspended since {guard.suspended}" if guard.suspended else ""),
        "deliveries": ", ".join(f"{count} {name}" for name, count in vars(entry.deliveries).items() if count),
    }
    for name, value in facts.items():
        if value not in (None, ""):
            say(f"{name}: {value}")
    if entry.tags:
        say(f"tags: {', '.join(entry.tags)}")
    for link in entry.links:
        say(f"{link.kind} {'→' if link.direction == 'out' else '←'} {link.id}  {link.title}")
    say()
    print_history(entry.history)


def print_history(events: list[Event]) -> None:
    for event in events:
        change = " → ".join(filter(None, (event.old, event.new)))
        remark = f" ({event.note})" if event.note else ""
        say(f"{event.at}  {event.id}  {event.action} {change}{remark}, by {event.actor}")


@command(app, "show", FIND)
def show(entry_id: EntryId, project: ProjectOption = None) -> None:
    """Show one entry, with its links and what happened to it.

    This counts as an access.
    """
    emit(send(Show(project=where(project), id=entry_id)), _print_shown)

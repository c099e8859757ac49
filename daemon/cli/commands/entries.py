"""search, list and show."""

from typing import Annotated

import typer

from daemon.cli.frame import FIND, ContextFiles, EntryId, ProjectOption, Reply, ScopeOption, call, command, where
from daemon.cli.output import emit, note, say, table

app = typer.Typer()

TierOption = Annotated[str | None, typer.Option(help="etched, notes, inscribed, observations or traced.")]
RoleOption = Annotated[str | None, typer.Option(help="Only entries of this role.")]
SinceOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only entries of this day or later.")]
UntilOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only entries of this day or earlier.")]


def heading(entry: Reply) -> None:
    say(f"{entry['id']}  {entry['title']}", bold=True)
    facts = [entry["tier"], entry["layer"], entry["date"], entry["role"]]
    facts += [f"verified by {entry['verified_by']}"] * entry["verified"]
    facts += [entry["state"].upper()] * (entry["state"] != "active")
    say(f"  {' · '.join(facts)} · {entry['path']}" + (f":{entry['line']}" if entry["line"] else ""))
    for warning in entry["warnings"]:
        say(f"  ! {warning}")


def _figures(values: Reply) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items() if isinstance(value, int | float))


def print_results(reply: Reply) -> None:
    for result in reply["results"]:
        heading(result)
        say(f"  {result['snippet']}")
        if parts := result["explain"]:
            say(f"  {_figures(parts)}\n  factors: {_figures(parts['factors'])}")
        say()
    if not reply["results"]:
        say("No results.")
    for notice in reply.get("notices", ()):
        note(notice.replace("ask for archived entries", "add --archived"))


def print_entries(reply: Reply) -> None:
    rows = (
        (e["id"], e["date"], e["tier"], e["layer"], e["role"], "; ".join([e["title"], *e["warnings"]]))
        for e in reply["entries"]
    )
    table(("Id", "Date", "Tier", "Layer", "Role", "Title"), rows, empty="No entries.")


@command(app, "search", FIND)
def search(
    query: Annotated[list[str], typer.Argument(help="Any text. Put `--` before text that starts with a dash.")],
    scope: ScopeOption = "project",
    limit: Annotated[int, typer.Option(min=1, help="The most results.")] = 10,
    archived: Annotated[bool, typer.Option("--archived", help="Include archival entries.")] = False,
    since: SinceOption = None,
    until: UntilOption = None,
    tier: TierOption = None,
    role: RoleOption = None,
    context_file: ContextFiles = None,
    no_record: Annotated[bool, typer.Option("--no-record", help="Do not count this as a use.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
    project: ProjectOption = None,
) -> None:
    """Search the memory by keywords and meaning."""
    reply = call(
        "search",
        project=where(project),
        query=" ".join(query),
        scope=scope,
        limit=limit,
        archived=archived,
        since=since,
        until=until,
        tier=tier,
        role=role,
        context_files=context_file,
        record=not no_record,
        explain=explain,
    )
    emit(reply, print_results)


@command(app, "list", FIND)
def list_entries(
    layer: Annotated[str | None, typer.Option(help="working, episodic, semantic or archival.")] = None,
    tier: TierOption = None,
    role: RoleOption = None,
    scope: ScopeOption = "project",
    project: ProjectOption = None,
) -> None:
    """List the active entries, archival ones too."""
    emit(call("list", project=where(project), layer=layer, tier=tier, role=role, scope=scope), print_entries)


def _print_shown(entry: Reply) -> None:
    heading(entry)
    say(f"\n{entry['content']}\n")
    for name in (
        "source",
        "evidence",
        "category",
        "domain",
        "author",
        "confidence",
        "decay_score",
        "access_count",
    ):
        if entry[name] not in (None, ""):
            say(f"{name}: {entry[name]}")
    if entry["tags"]:
        say(f"tags: {', '.join(entry['tags'])}")
    for link in entry["links"]:
        say(f"{link['kind']} {'→' if link['direction'] == 'out' else '←'} {link['id']}  {link['title']}")
    say()
    print_history(entry["history"])


def print_history(events: list[Reply]) -> None:
    for event in events:
        change = " → ".join(filter(None, (event["old"], event["new"])))
        remark = f" ({event['note']})" if event["note"] else ""
        say(f"{event['at']}  {event['id']}  {event['action']} {change}{remark}, by {event['actor']}")


@command(app, "show", FIND)
def show(entry_id: EntryId, project: ProjectOption = None) -> None:
    """Show one entry with its links and history. This counts as an access."""
    emit(call("show", project=where(project), id=entry_id), _print_shown)

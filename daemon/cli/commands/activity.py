"""stats and audit."""

from typing import Annotated

import typer

from daemon.cli.frame import OPERATE, ProjectOption, ScopeOption, command, send, where
from daemon.cli.output import emit, note, say, table
from echokeep.api.activity import GetStats, GetTrail, Stats, Trail

app = typer.Typer()

_BAR_WIDTH = 40


def _chart(title: str, counts: dict[str, int], full: int | None = None) -> None:
    """Bars scaled to `full`, or else to the largest count. Anything above zero is visible."""
    largest = full or max(counts.values(), default=0)
    say(f"\n{title}", bold=True)
    if not largest:
        say("  none")
        return
    names, digits = max(map(len, counts)), len(f"{largest:,}")
    for name, count in counts.items():
        bar = "█" * round(_BAR_WIDTH * count / largest) or ("▏" if count else "")
        say(f"  {name:<{names}}  {count:>{digits},}  {bar}".rstrip())


def _print_stats(reply: Stats) -> None:
    entries, weeks = reply.entries, reply.activity
    others = "".join(f", {count:,} {state}" for state, count in reply.by_state.items() if count and state != "active")
    say(f"Entries: {entries:,} active ({reply.verified:,} verified){others}", bold=True)
    if not entries:
        return
    _chart("By layer", reply.by_layer)
    _chart("By tier", reply.by_tier)
    _chart("Written, in the week from", {week.week: week.written for week in weeks})
    _chart("Last used, in the week from", {week.week: week.last_used for week in weeks})
    if reply.deliveries.delivered or reply.deliveries.stops:
        _chart("Delivered to agents, in the week from", {week.week: week.delivered for week in reply.delivery_weeks})
        _chart("Deliveries", vars(reply.deliveries))
    use = {"used": entries - reply.never_used, "never used": reply.never_used}
    _chart(f"Never used: {reply.never_used_share:.0%}", use, entries)


@command(app, "stats", OPERATE)
def stats(
    project: ProjectOption = None,
    scope: ScopeOption = None,
    weeks: Annotated[int, typer.Option(min=1, help="How many weeks of activity to show.")] = 12,
) -> None:
    """Chart how many entries there are, and how much they are used."""
    emit(send(GetStats(project=where(project), scope=scope or "project", weeks=weeks)), _print_stats)


def _print_trail(reply: Trail) -> None:
    rows = ((e.at, e.id, e.action, e.old, e.new, e.actor, e.note) for e in reply.events)
    table(("Time", "Id", "Action", "From", "To", "By", "Note"), rows, empty="Nothing has happened yet.")
    if reply.more:
        note("There are older events; raise --limit to see them.")


@command(app, "audit", OPERATE)
def audit(
    entry_id: Annotated[str | None, typer.Argument(metavar="ID", help="One entry; by default all.")] = None,
    project: ProjectOption = None,
    scope: ScopeOption = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the newest events to show.")] = 50,
) -> None:
    """Show every change of state, layer or verdict, oldest first."""
    emit(send(GetTrail(project=where(project), id=entry_id, scope=scope, limit=limit)), _print_trail)

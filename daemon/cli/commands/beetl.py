"""beetl init, enable, disable, purge, status, sync, report, repair and accept; and blame."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from daemon.cli.frame import (
    INTEGRATIONS,
    ProjectOption,
    Yes,
    command,
    group,
    is_interactive,
    require_confirmation,
    send,
    where,
)
from daemon.cli.output import complain, emit, mode, say, table
from echokeep.api.beetl import (
    Accepted,
    AcceptSession,
    Blame,
    DisableMirror,
    EnableMirror,
    InitMirror,
    MirrorStatus,
    Purged,
    PurgeMirror,
    Repaired,
    RepairRegistry,
    Report,
    ReportMirrors,
    ShowBlame,
    ShowMirror,
    Step,
    SyncMirror,
    Tally,
)
from echokeep.api.messages import as_json

app = typer.Typer()
beetl_commands = group(app, "beetl", INTEGRATIONS, "Mirror beetl's bug sessions. Its older name is `global`.")
group(app, "global", INTEGRATIONS, "The older name of `beetl`.", same_as=beetl_commands)

_BAR = 20
_TOP = 10
_DEEPEST = 12

Warned = TypeVar("Warned", bound=MirrorStatus | Report | Repaired | Accepted | Blame)


def _emit(reply: Warned, for_people: Callable[[Warned], object] | str) -> None:
    emit(reply, for_people)
    for warning in () if mode.json else reply.warnings:
        complain(as_json(warning), label="Warning")


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def _print_standing(reply: MirrorStatus) -> None:
    if not reply.enabled:
        enabled = "no; `echokeep beetl enable` opts in"
    else:
        enabled = "yes" if reply.added else "in the project, but not by you; `echokeep beetl enable` opts in"
    mirror = {"absent": "none", "purged": "purged; `echokeep beetl sync` writes it again", "corrupt": "corrupt"}.get(
        reply.mirror, f"{reply.mirror}, {_count(reply.sessions, 'session')} in {reply.mirrorPath}"
    )
    say(reply.project, bold=True)
    say(f"Enabled:    {enabled}\nSlug:       {reply.slug}\nMirror:     {mirror}")
    say(f"Last sync:  {reply.lastSyncAt or 'never'}\nLast error: {reply.lastSyncError or 'none'}")


@command(beetl_commands, "init")
def init(yes: Yes = False, project: ProjectOption = None) -> None:
    """Ask whether to mirror this project. With no terminal to ask on, it stays off."""
    question = "Mirror summaries of this project's bug sessions to ~/.beetl?"
    answer = yes or (typer.confirm(question, default=True, err=True) if is_interactive() else None)
    _emit(send(InitMirror(project=where(project), enabled=answer)), _print_standing)


@command(beetl_commands, "enable")
def enable(project: ProjectOption = None) -> None:
    """Opt this project in, and mirror it now."""
    _emit(send(EnableMirror(project=where(project))), _print_standing)


def _purged(reply: Purged) -> str:
    return "Deleted its mirror and registry entry." if reply.purged else "It had no mirror or registry entry."


@command(beetl_commands, "disable")
def disable(
    keep_data: Annotated[bool, typer.Option("--keep-data", help="Leave what is mirrored already.")] = False,
    project: ProjectOption = None,
) -> None:
    """Opt this project out, and delete its mirror and registry entry."""
    reply = send(DisableMirror(project=where(project), keep_data=keep_data))
    _emit(reply, f"Disabled {reply.project}. {'What was mirrored is kept.' if keep_data else _purged(reply)}")


@command(beetl_commands, "purge")
def purge(project: ProjectOption = None) -> None:
    """Delete this project's mirror and registry entry, until the next `sync` or `enable`."""
    reply = send(PurgeMirror(project=where(project)))
    _emit(reply, f"Purged {reply.project}. {_purged(reply)}")


@command(beetl_commands, "status")
def status(project: ProjectOption = None) -> None:
    """Show whether this project is mirrored, and the last sync error."""
    _emit(send(ShowMirror(project=where(project))), _print_standing)


@command(beetl_commands, "sync")
def sync(project: ProjectOption = None) -> None:
    """Mirror this project now. A failure is a warning."""
    _emit(send(SyncMirror(project=where(project))), _print_standing)


def _print_tallies(heading: str, tallies: list[Tally]) -> None:
    if not tallies:
        return
    most = tallies[0].count
    rows = (
        (tally.name, tally.count, len(tally.projects), "█" * max(1, _BAR * tally.count // most))
        for tally in tallies[:_TOP]
    )
    say()
    table((heading, "Sessions", "Projects", ""), rows)
    if len(tallies) > _TOP:
        say(f"and {len(tallies) - _TOP} more, which --json lists")


def _print_report(reply: Report) -> None:
    projects = reply.projects
    if not projects:
        say("No project is mirrored. Run `echokeep beetl enable` in one.")
        return
    sessions = _count(sum(project.sessions for project in projects), "session")
    say(f"{sessions} in {_count(len(projects), 'project')}, {_count(reply.refixCount, 'refix', 'es')}", bold=True)
    for heading, tallies in (("Category", reply.categories), ("Type", reply.types), ("Surface", reply.surfaces)):
        _print_tallies(heading, tallies)
    say()
    rows = ((p.slug, p.sessions, p.open, p.refixCount, p.topCategory, p.path) for p in projects)
    table(("Project", "Sessions", "Open", "Refixes", "Top category", "Path"), rows)


@command(beetl_commands, "report")
def report() -> None:
    """Show which categories, types and surfaces recur across the mirrored projects."""
    _emit(send(ReportMirrors()), _print_report)


@command(beetl_commands, "repair")
def repair() -> None:
    """Back up a corrupt registry, and rebuild it from the readable mirrors."""
    reply = send(RepairRegistry())
    done = f"Restored {_count(len(reply.restored), 'project')} to the registry."
    backup = f" The old file is {reply.backup}." if reply.backup else ""
    _emit(reply, done + backup if reply.repaired else "The registry needs no repair.")


@command(beetl_commands, "accept")
def accept(
    session: Annotated[str, typer.Argument(metavar="ID", help="The session's id.")],
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why; it goes into the audit trail.")],
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Accept that a finished session was edited or deleted."""
    shown = None
    if not yes:
        shown = send(AcceptSession(project=where(project), session=session, reason=reason, preview=True)).changes
        listed = "".join(f"{change.change}: {change.path}\n" for change in shown)
        require_confirmation(f"{listed}Accept this for the session {session}?", yes=False)
    reply = send(AcceptSession(project=where(project), session=session, reason=reason, shown=shown))
    _emit(reply, f"Accepted the session {reply.id} as it stands, in the name of {reply.actor}.")


def _print_chain(chain: list[Step]) -> None:
    """Each refix is indented under the session that it fixes again."""
    depths: dict[str | None, int] = {}
    for step in chain:
        depths[step.id] = depth = depths.get(step.refixOf, -1) + 1
        who = ", ".join(step.authors) or "no author"
        what = f"{step.title or 'untitled'} ({step.status}; {who})" if step.status else "(no such session)"
        say(f"{'  ' * min(max(depth, 1), _DEEPEST)}{'└ ' if depth else ''}{step.id}  {' '.join(what.split())}")


def _print_blame(reply: Blame) -> None:
    if not reply.sessions:
        say("No beetl sessions.")
        return
    unattributed = f", {reply.unattributed} with no author" if reply.unattributed else ""
    say(_count(reply.sessions, "session") + unattributed, bold=True)
    for heading, figures in (("Author", reply.authors), ("Reporting agent", reply.agents)):
        if figures:
            say()
            rows = ((r.name, r.sessions, r.open, r.finished, r.refixes, r.refixed) for r in figures)
            table((heading, "Sessions", "Open", "Finished", "Refixes", "Later refixed"), rows)
    say()
    say(_count(len(reply.chains), "refix chain"), bold=True)
    for chain in reply.chains:
        _print_chain(chain)


@command(app, "blame", INTEGRATIONS)
def blame(
    everywhere: Annotated[bool, typer.Option("--global", help="Across every mirrored project.")] = False,
    project: ProjectOption = None,
) -> None:
    """Count beetl's bug sessions by author and by agent.

    It also shows the fixes that had to be made again.
    """
    _emit(send(ShowBlame(project=where(project), everywhere=everywhere)), _print_blame)

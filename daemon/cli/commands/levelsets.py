"""levelset new, check, synthesize, anchor, enable and disable."""

import os
from typing import Annotated, cast

import typer

from daemon.cli.frame import INTEGRATIONS, DryRun, ProjectOption, command, group, send, where
from daemon.cli.output import emit, note, say
from echokeep.api.levelsets import (
    AnchorReport,
    CheckReport,
    ReportCheck,
    ReportTier,
    StartReport,
    SwitchSynthesis,
    Synthesize,
    Synthesized,
)

app = typer.Typer()
levelset_commands = group(app, "levelset", INTEGRATIONS, "Write agents' hand-over reports, and merge them.")

File = Annotated[str, typer.Argument(metavar="FILE", help="A report.")]


@command(levelset_commands, "new")
def new(
    conversation: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", envvar="ECHOKEEP_AGENT", help="The conversation; by default your git name."),
    ] = None,
    tier: Annotated[
        int | None, typer.Option(min=1, max=3, help="1 commits, 2 pushes with approval, 3 only reads.")
    ] = None,
    role: Annotated[str, typer.Option(help="The conversation's primary role.")] = "",
    project: ProjectOption = None,
) -> None:
    """Write a report to fill in, with the repository's state already there, and print its path."""
    reply = send(
        StartReport(project=where(project), conversation=conversation, tier=cast(ReportTier | None, tier), role=role)
    )
    emit(reply, reply.path)


def _print_check(reply: ReportCheck) -> None:
    for problem in reply.problems:
        say(f"{os.path.relpath(reply.path)}: {problem}")
    say(
        f"{'Complete' if reply.ok else 'Incomplete'}. {reply.conversation}: "
        f"{len(reply.made)} file(s) made, {len(reply.unresolved)} item(s) unresolved."
    )
    if reply.withheld_lines:
        say(f"Off the record: line(s) {', '.join(map(str, reply.withheld_lines))}.")


@command(levelset_commands, "check")
def check(file: File, project: ProjectOption = None) -> None:
    """Name each field and section that a report lacks. Exits 1 if there is one."""
    reply = send(CheckReport(project=where(project), file=where(file)))
    emit(reply, _print_check)
    raise typer.Exit(0 if reply.ok else 1)


def _print_synthesis(reply: Synthesized) -> None:
    if not reply.checkpoint:
        say("There is no filled-in report. Start one with `echokeep levelset new NAME`.")
    elif reply.written:
        verb = "Would write" if reply.dry_run else "Wrote"
        say(f"{verb} {os.path.relpath(reply.checkpoint)} from {len(reply.roster)} conversation(s).")
    else:
        say(f"Nothing has changed since {os.path.relpath(reply.checkpoint)}.")
    for path in reply.signals:
        say(f"Raised {os.path.relpath(path)}.")
    for flag in reply.flags:
        say(": ".join(filter(None, [f"  {flag.conversation}", flag.message, ", ".join(flag.files)])))
    for path in reply.unreadable:
        note(f"{os.path.relpath(path)} cannot be read and is left out; `echokeep doctor` says why.")


@command(levelset_commands, "synthesize")
def synthesize(dry_run: DryRun = False, project: ProjectOption = None) -> None:
    """Merge each conversation's latest report into a new checkpoint, and raise collisions."""
    emit(send(Synthesize(project=where(project), dry_run=dry_run)), _print_synthesis)


@command(levelset_commands, "anchor")
def anchor(
    file: File,
    agent: Annotated[str, typer.Option(metavar="NAME", help="The agent whose `.NAME/MEMORY/` gets the copy.")],
    project: ProjectOption = None,
) -> None:
    """Complete a session: copy its report into its agent's memory folder."""
    reply = send(AnchorReport(project=where(project), file=where(file), agent=agent))
    emit(reply, f"{'Anchored' if reply.written else 'Already anchored'} as {os.path.relpath(reply.path)}.")


@command(levelset_commands, "enable")
def enable(project: ProjectOption = None) -> None:
    """Have the daemon synthesize whenever this project's reports change."""
    reply = send(SwitchSynthesis(project=where(project), enabled=True))
    emit(reply, f"Automatic synthesis is on for {reply.project}.")


@command(levelset_commands, "disable")
def disable(project: ProjectOption = None) -> None:
    """Stop synthesizing automatically. Reports stay searchable, and signals are still delivered."""
    reply = send(SwitchSynthesis(project=where(project), enabled=False))
    emit(reply, f"Automatic synthesis is off for {reply.project}.")

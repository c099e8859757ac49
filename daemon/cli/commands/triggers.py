"""when, guard and guards."""

from typing import Annotated, Literal

import typer

from daemon.cli.frame import (
    DELIVER,
    EntryId,
    ProjectOption,
    Yes,
    command,
    is_interactive,
    require_confirmation,
    send,
    where,
)
from daemon.cli.output import emit, note, say, table
from echokeep.api.triggers import ChangeTriggers, Guards, ListedTrigger, ListGuards, SetGuard, Triggers

app = typer.Typer()

_STOPS = {"once": "the first attempt in each session", "always": "every attempt"}


def _origin(each: ListedTrigger) -> str:
    words = {"text": "stated in its text", "added": f"added by {each.made_by}", "derived": "derived"}[each.origin]
    return words + f", quiet since {each.made_by} marked it wrong" * each.quiet + ", guarded" * each.guarded


def _print_triggers(reply: Triggers) -> None:
    say(f"{reply.id}  {reply.title}", bold=True)
    for each in reply.triggers:
        say(f"  {each.trigger}  ({_origin(each)})")
    if not reply.triggers:
        say("  It states no trigger. Add one with --add KIND:PATTERN.")
    if guard := reply.guard:
        idle = f"Its guard is suspended, since {guard.suspended}."
        say(idle if guard.suspended else f"Its guard stops {_STOPS[guard.mode]} at the guarded triggers.")


@command(app, "when", DELIVER)
def when(
    entry_id: EntryId,
    add: Annotated[
        list[str] | None, typer.Option(metavar="KIND:PATTERN", help="KIND is command, path, text, error or prompt.")
    ] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="KIND:PATTERN", help="One that was added.")] = None,
    restore: Annotated[list[str] | None, typer.Option(metavar="KIND:PATTERN", help="One that went quiet.")] = None,
    project: ProjectOption = None,
) -> None:
    """Show or change when an agent is told a lesson.

    Each such moment is a trigger, such as `command:pip install`.
    """
    request = ChangeTriggers(
        project=where(project),
        id=entry_id,
        add=tuple(add or ()),
        remove=tuple(remove or ()),
        restore=tuple(restore or ()),
        by_person=is_interactive(),
    )
    emit(send(request), _print_triggers)


@command(app, "guard", DELIVER)
def guard(
    entry_id: EntryId,
    mode: Annotated[
        Literal["once", "always", "off"],
        typer.Argument(case_sensitive=False, help="`once` stops the first attempt in a session, `always` every one."),
    ],
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Stop agents from breaking a lesson, not just remind them.

    A command or an edit that matches one of the lesson's stated triggers is denied.
    """
    shown = None if yes else send(ChangeTriggers(project=where(project), id=entry_id))
    if shown and is_interactive():
        stated = "".join(
            f"  {each.trigger}  ({_origin(each)})\n" for each in shown.triggers if each.origin != "derived"
        )
        note(f"{shown.id}  {shown.title}\n\n{shown.content}\n\n{stated}")
    require_confirmation("Take its guard off?" if mode == "off" else f"Stop {_STOPS[mode]} at these?", yes=yes)
    request = SetGuard(
        project=where(project),
        id=shown.id if shown else entry_id,
        mode=mode,
        confirmed_by="--yes" if yes else "terminal",
        version=shown.version if shown else None,
    )
    reply = send(request)
    emit(reply, f"{reply.id} is no guard now." if mode == "off" else _print_triggers)


def _print_guards(reply: Guards) -> None:
    rows = (
        (each.id, each.mode, ", ".join(each.triggers), each.title, each.suspended and f"since {each.suspended}")
        for each in reply.guards
    )
    table(("Id", "Mode", "Stops", "Lesson", "Suspended"), rows, empty="No guards. `echokeep guard` makes one.")


@command(app, "guards", DELIVER)
def guards(project: ProjectOption = None) -> None:
    """List the guards, and say which are suspended."""
    emit(send(ListGuards(project=where(project))), _print_guards)

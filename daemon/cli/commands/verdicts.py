"""verify, reject, deprecate, undo, forget and link."""

from typing import Annotated, Literal

import typer

from daemon.cli.frame import (
    CURATE,
    EntryId,
    ProjectOption,
    Reply,
    Yes,
    call,
    command,
    is_interactive,
    require_confirmation,
    where,
)
from daemon.cli.output import emit, note, say

app = typer.Typer()


def _confirmed(operation: str, question: str, entry_id: str, project: str | None, yes: bool, **more: object) -> Reply:
    if not yes:
        entry = call("show", project=where(project), id=entry_id, record=False)
        if is_interactive():
            note(f"{entry['id']}  {entry['title']}\n\n{entry['content']}\n")
    require_confirmation(question, yes=yes)
    return call(operation, project=where(project), id=entry_id, confirmed_by="--yes" if yes else "terminal", **more)


def _print_judged(entry: Reply) -> None:
    say(f"{entry['id']} is {'verified' if entry['verified'] else entry['state']}: {entry['title']}")
    if others := [other for other in entry["same_text"] if other != entry["id"]]:
        say(f"These have the same text: {', '.join(others)}")


@command(app, "verify", CURATE)
def verify(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Endorse an entry. It ranks higher and never ages, until it is edited."""
    emit(_confirmed("verdict.give", "Verify this entry?", entry_id, project, yes, kind="verified"), _print_judged)


@command(app, "reject", CURATE)
def reject(
    entry_id: EntryId,
    reason: Annotated[str, typer.Option(help="Whoever saves the text again is told this.")],
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Rule a text out as wrong, wherever it turns up in the project."""
    reply = _confirmed("verdict.give", "Reject this entry?", entry_id, project, yes, kind="rejected", reason=reason)
    emit(reply, _print_judged)


@command(app, "deprecate", CURATE)
def deprecate(
    entry_id: EntryId,
    reason: Annotated[str | None, typer.Option(help="Kept in the audit trail.")] = None,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Retire an entry that was right once."""
    reply = _confirmed(
        "verdict.give", "Deprecate this entry?", entry_id, project, yes, kind="deprecated", reason=reason
    )
    emit(reply, _print_judged)


@command(app, "undo", CURATE)
def undo(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Take back the verdict on an entry."""
    emit(_confirmed("verdict.undo", "Take back its verdict?", entry_id, project, yes), _print_judged)


def _print_forgotten(reply: Reply) -> None:
    say(f"Forgot {', '.join(reply['ids'])}. The text will not be indexed again.")
    if not reply["erased"]:
        say("Another program is reading the store; the last traces go at the next recovery job.")
    for backup in reply["purged_backups"]:
        say(f"Erased from the backup {backup} too.")
    if holders := [*reply["files"], *reply["backups"]]:
        say("These still hold it, as may git history and exports:")
        for path in holders:
            say(f"  {path}")


@command(app, "forget", CURATE)
def forget(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Erase a leaked secret or personal data from the store, for good."""
    emit(_confirmed("forget", "Erase this text? That cannot be undone.", entry_id, project, yes), _print_forgotten)


@command(app, "link", CURATE)
def link(
    source: EntryId,
    kind: Annotated[
        Literal["supersedes", "related", "supports", "elaborates", "contradicts"],
        typer.Argument(case_sensitive=False, help="What the first does to the second."),
    ],
    target: EntryId,
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    project: ProjectOption = None,
) -> None:
    """Say how one entry bears on another, as in `link A contradicts B`."""
    reply = call(
        "link",
        project=where(project),
        source=source,
        target=target,
        kind=kind,
        remove=remove,
        by_person=is_interactive(),
    )
    done = ("Removed" if remove else "Linked") if reply["changed"] else "No change"
    emit(reply, f"{done}: {reply['source']} {kind} {reply['target']}")

"""verify, reject, deprecate, undo, forget and link."""

from typing import Annotated

import typer

from daemon.cli.frame import (
    CURATE,
    EntryId,
    ProjectOption,
    Yes,
    command,
    is_interactive,
    require_confirmation,
    send,
    where,
)
from daemon.cli.output import emit, note, say
from echokeep.api.entries import LinkKind
from echokeep.api.verdicts import (
    Action,
    ChangeLink,
    ConfirmedBy,
    Forget,
    Forgotten,
    GiveVerdict,
    Judged,
    PreviewVerdict,
    Touched,
    UndoVerdict,
)

app = typer.Typer()


def describe_others(touched: Touched) -> list[str]:
    """A line for everything that is touched besides the entry that was named."""
    lines = [f"Also {copy.id}  {copy.title}  ({copy.path or copy.project or 'global'})" for copy in touched.entries[1:]]
    return [*lines, *["The same text will be kept out under any other title."] * touched.any_title]


def _confirm(question: str, action: Action, entry_id: str, project: str | None, yes: bool) -> ConfirmedBy:
    if not yes:
        touched = send(PreviewVerdict(project=where(project), id=entry_id, action=action))
        if is_interactive():
            entry = touched.entries[0]
            note("\n".join([f"{entry.id}  {entry.title}\n\n{entry.content}\n", *describe_others(touched)]))
    require_confirmation(question, yes=yes)
    return "--yes" if yes else "terminal"


def _print_judged(entry: Judged) -> None:
    say(f"{entry.id} is {'verified' if entry.verified else entry.state}: {entry.title}")
    if others := [other for other in entry.same_text if other != entry.id]:
        say(f"These have the same text: {', '.join(others)}")


@command(app, "verify", CURATE)
def verify(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Endorse an entry. It ranks higher and never ages, until it is edited."""
    how = _confirm("Verify this entry?", "verify", entry_id, project, yes)
    request = GiveVerdict(project=where(project), id=entry_id, kind="verified", confirmed_by=how)
    emit(send(request), _print_judged)


@command(app, "reject", CURATE)
def reject(
    entry_id: EntryId,
    reason: Annotated[str, typer.Option(help="Whoever saves the text again is told this.")],
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Rule a text out as wrong, wherever it turns up in the project."""
    how = _confirm("Reject this entry?", "rule out", entry_id, project, yes)
    request = GiveVerdict(project=where(project), id=entry_id, kind="rejected", reason=reason, confirmed_by=how)
    emit(send(request), _print_judged)


@command(app, "deprecate", CURATE)
def deprecate(
    entry_id: EntryId,
    reason: Annotated[str | None, typer.Option(help="Kept in the audit trail.")] = None,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Retire an entry that was right once."""
    how = _confirm("Deprecate this entry?", "rule out", entry_id, project, yes)
    request = GiveVerdict(project=where(project), id=entry_id, kind="deprecated", reason=reason, confirmed_by=how)
    emit(send(request), _print_judged)


@command(app, "undo", CURATE)
def undo(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Take back the verdict on an entry."""
    how = _confirm("Take back its verdict?", "undo", entry_id, project, yes)
    emit(send(UndoVerdict(project=where(project), id=entry_id, confirmed_by=how)), _print_judged)


def _print_forgotten(reply: Forgotten) -> None:
    say(f"Forgot {', '.join(reply.ids)}. The text will not be indexed again.")
    if reply.same_body:
        say(f"These have the same body under another title, and stay: {', '.join(reply.same_body)}")
    if not reply.erased:
        say("Another program is reading the store; the last traces go at the next recovery job.")
    for backup in reply.purged_backups:
        say(f"Erased from the backup {backup} too.")
    if holders := [*reply.files, *reply.backups]:
        say("These still hold it, as may git history and exports:")
        for path in holders:
            say(f"  {path}")


@command(app, "forget", CURATE)
def forget(entry_id: EntryId, yes: Yes = False, project: ProjectOption = None) -> None:
    """Erase a leaked secret or personal data from the store, for good."""
    how = _confirm("Erase this text? That cannot be undone.", "forget", entry_id, project, yes)
    emit(send(Forget(project=where(project), id=entry_id, confirmed_by=how)), _print_forgotten)


@command(app, "link", CURATE)
def link(
    source: EntryId,
    kind: Annotated[LinkKind, typer.Argument(case_sensitive=False, help="What the first does to the second.")],
    target: EntryId,
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    project: ProjectOption = None,
) -> None:
    """Say how one entry bears on another, as in `link A contradicts B`."""
    request = ChangeLink(
        project=where(project),
        source=source,
        target=target,
        kind=kind,
        remove=remove,
        by_person=is_interactive(),
    )
    reply = send(request)
    done = ("Removed" if remove else "Linked") if reply.changed else "No change"
    emit(reply, f"{done}: {reply.source} {kind} {reply.target}")

"""verify, reject, deprecate, undo, forget and link."""

from collections.abc import Iterable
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
from daemon.cli.output import emit, mode, note, say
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

EntryIds = Annotated[list[str], typer.Argument(metavar="ID...", help="Entries' ids, or their first characters.")]


def describe_others(touched: Touched) -> list[str]:
    """A line for everything that is touched besides the entry that was named."""
    lines = [f"Also {copy.id}  {copy.title}  ({copy.path or copy.project or 'global'})" for copy in touched.entries[1:]]
    return [*lines, *["The same text will be kept out under any other title."] * touched.any_title]


def _confirm(question: str, action: Action, entry_ids: list[str], project: str | None, yes: bool) -> ConfirmedBy:
    """Every id is looked up before any verdict is given."""
    for entry_id in entry_ids if not yes or len(entry_ids) > 1 else ():
        touched = send(PreviewVerdict(project=where(project), id=entry_id, action=action))
        if is_interactive() and not yes:
            entry = touched.entries[0]
            note("\n".join([f"{entry.id}  {entry.title}\n\n{entry.content}\n", *describe_others(touched)]))
    which = "this entry" if len(entry_ids) == 1 else f"these {len(entry_ids)} entries"
    require_confirmation(question.format(which), yes=yes)
    return "--yes" if yes else "terminal"


def _print_judged(entry: Judged) -> None:
    say(f"{entry.id} is {'verified' if entry.verified else entry.state}: {entry.title}")
    if others := [other for other in entry.same_text if other != entry.id]:
        say(f"These have the same text: {', '.join(others)}")


def _send_each(requests: Iterable[GiveVerdict | UndoVerdict]) -> None:
    """With --json, one id gives its entry, and several give `entries`."""
    judged = []
    for request in requests:
        judged.append(send(request))
        if not mode.json:
            _print_judged(judged[-1])
    emit(judged[0] if len(judged) == 1 else {"entries": judged}, lambda _: None)


@command(app, "verify", CURATE)
def verify(entry_ids: EntryIds, yes: Yes = False, project: ProjectOption = None) -> None:
    """Mark an entry as right, so it ranks higher and never ages.

    An edit takes the mark away.
    """
    how = _confirm("Verify {}?", "verify", entry_ids, project, yes)
    _send_each(
        GiveVerdict(project=where(project), id=entry_id, kind="verified", confirmed_by=how) for entry_id in entry_ids
    )


@command(app, "reject", CURATE)
def reject(
    entry_ids: EntryIds,
    reason: Annotated[str, typer.Option(help="Whoever saves the text again is told this.")],
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Mark an entry as wrong, so no agent is told it again.

    Its text is ruled out wherever it turns up in the project.
    """
    how = _confirm("Reject {}?", "rule out", entry_ids, project, yes)
    _send_each(
        GiveVerdict(project=where(project), id=entry_id, kind="rejected", reason=reason, confirmed_by=how)
        for entry_id in entry_ids
    )


@command(app, "deprecate", CURATE)
def deprecate(
    entry_ids: EntryIds,
    reason: Annotated[str | None, typer.Option(help="Kept in the audit trail.")] = None,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Retire an entry that was right once."""
    how = _confirm("Deprecate {}?", "rule out", entry_ids, project, yes)
    _send_each(
        GiveVerdict(project=where(project), id=entry_id, kind="deprecated", reason=reason, confirmed_by=how)
        for entry_id in entry_ids
    )


@command(app, "undo", CURATE)
def undo(entry_ids: EntryIds, yes: Yes = False, project: ProjectOption = None) -> None:
    """Take back a `verify`, `reject` or `deprecate`."""
    how = _confirm("Take back the verdict on {}?", "undo", entry_ids, project, yes)
    _send_each(UndoVerdict(project=where(project), id=entry_id, confirmed_by=how) for entry_id in entry_ids)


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
    """Erase a leaked secret or personal data, for good.

    It is erased from the store and its backups, not from your files.
    """
    how = _confirm("Erase this text? That cannot be undone.", "forget", [entry_id], project, yes)
    emit(send(Forget(project=where(project), id=entry_id, confirmed_by=how)), _print_forgotten)


@command(app, "link", CURATE)
def link(
    source: EntryId,
    kind: Annotated[LinkKind, typer.Argument(case_sensitive=False, help="What the first does to the second.")],
    target: EntryId,
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    project: ProjectOption = None,
) -> None:
    """Say that one entry supersedes, contradicts or supports another.

    For example: `link A contradicts B`.
    """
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

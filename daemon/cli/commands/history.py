"""history."""

import os
from typing import Annotated

import typer

from daemon.cli import output
from daemon.cli.frame import (
    DAILY,
    ProjectOption,
    Yes,
    command,
    group,
    is_interactive,
    require_confirmation,
    send,
    where,
)
from daemon.cli.output import emit, note, say, table
from echokeep.api.history import (
    Client,
    Event,
    GetHistoryStatus,
    HistoryStatus,
    ListPastSessions,
    Match,
    Matches,
    PastSessions,
    SearchHistory,
    ShownSession,
    ShowPastSession,
    TurnHistoryOff,
    TurnHistoryOn,
)

app = typer.Typer()
commands = group(app, "history", DAILY, "Search what was said and done in past sessions.")

Limit = Annotated[int, typer.Option(min=1, help="At most this many.")]
Offset = Annotated[int, typer.Option(help="Skip this many first.")]


def _minute(at: str) -> str:
    return at[:16].replace("T", " ")


def _label(event: Event | Match) -> str:
    what = event.speaker if event.kind == "message" else event.kind
    return f"{what} ({event.outcome})" if event.outcome in ("failed", "refused") else what


def offer_history(folder: str, *, wanted: bool, yes: bool) -> str:
    """For `setup`: turn history on if a person says so, which `--yes` does not. Returns a line of advice."""
    if not wanted and send(GetHistoryStatus(project=folder)).on:
        return "History is on."
    question = "Keep a searchable history of this project's agent sessions, past ones included, on this machine?"
    # A program that reads the JSON answers a fixed list of questions.
    if wanted or (not (yes or output.mode.json) and typer.confirm(question, err=True)):
        send(TurnHistoryOn(project=folder, wait=False))
        return "History is on; the daemon reads past sessions. `echokeep history off` stops it."
    return "History is off; `echokeep history on` makes past sessions searchable."


def _print_status(reply: HistoryStatus) -> None:
    say(f"History is {'on' if reply.on else 'off'} for {reply.project}.")
    if reply.first and reply.last:
        say(f"It holds {reply.sessions} session(s), from {reply.first[:10]} to {reply.last[:10]}.")
        if not reply.on:
            say("`echokeep history off --erase` erases them.")
    else:
        say("It holds no session.")
    if reply.on and reply.unread_bytes:
        say(f"{reply.unread_bytes / 2**20:.1f} MiB of transcripts wait to be read.")


@command(commands, "on")
def turn_on(
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Leave past sessions to the daemon.")] = False,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Read this project's sessions in Claude Code, Codex, Gemini CLI and opencode, past and to come."""
    emit(send(TurnHistoryOn(project=where(project), wait=not no_wait)), _print_status)


@command(commands, "off")
def turn_off(
    erase: Annotated[
        bool | None, typer.Option("--erase/--keep", help="What was read so far. Asks if not given.")
    ] = None,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Stop reading this project's sessions, and offer to erase what was read."""
    reply = send(TurnHistoryOff(project=where(project)))
    question = f"History is off. Erase its {reply.sessions} session(s), from the backups too?"
    if erase and reply.sessions:
        require_confirmation(question, yes=yes)
    elif erase is None and reply.sessions and not yes and is_interactive():
        erase = typer.confirm(question, err=True)
    emit(send(TurnHistoryOff(project=where(project), erase=True)) if erase else reply, _print_status)


@command(commands, "status")
def status(project: ProjectOption = None) -> None:
    """Say whether history is on, and how much it holds."""
    emit(send(GetHistoryStatus(project=where(project))), _print_status)


def _print_matches(reply: Matches) -> None:
    for session in dict.fromkeys(match.session for match in reply.results):
        matches = [match for match in reply.results if match.session == session]
        first = matches[0]
        say("  ".join(filter(None, (_minute(first.at), first.client, first.branch, session))), bold=True)
        for match in matches:
            say(f"  {_label(match)}: {match.snippet}")
        say(f"  Resume: {first.resume}\n")
    if not reply.results:
        say("Nothing in the history matches.")
    for notice in reply.notices:
        note(notice)


@command(commands, "search")
def search(
    query: Annotated[list[str] | None, typer.Argument(help="Words to find. With none, the latest requests.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="On this day or later.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="On this day or earlier.")] = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="In sessions that touched this file or folder.")
    ] = None,
    branch: Annotated[str | None, typer.Option(metavar="NAME", help="On this branch.")] = None,
    client: Annotated[Client | None, typer.Option(case_sensitive=False, help="In this client.")] = None,
    limit: Limit = 10,
    project: ProjectOption = None,
) -> None:
    """Find messages, commands, files and failures, with the command that resumes their session."""
    request = SearchHistory(
        project=where(project),
        query=" ".join(query or ()),
        since=since,
        until=until,
        file=os.path.realpath(file) if file and not project and os.path.exists(file) else file,
        branch=branch,
        client=client,
        limit=limit,
    )
    emit(send(request), _print_matches)


def _print_sessions(reply: PastSessions) -> None:
    rows = ((one.session, _minute(one.ended_at), one.client, one.branch, one.request) for one in reply.sessions)
    table(("Id", "Date", "Client", "Branch", "First request"), rows, empty="The history holds no session.")


@command(commands, "list")
def list_sessions(limit: Limit = 20, offset: Offset = 0, project: ProjectOption = None) -> None:
    """List the sessions, the latest first."""
    emit(send(ListPastSessions(project=where(project), limit=limit, offset=offset)), _print_sessions)


def _print_session(reply: ShownSession) -> None:
    say("  ".join(filter(None, (_minute(reply.started_at), reply.client, reply.branch, reply.session))), bold=True)
    for event in reply.events:
        say(f"{event.at[11:16]} {_label(event)}: " + f"{event.text}\n{event.error}".strip().replace("\n", "\n      "))
    if reply.files:
        say(f"\nEdited: {', '.join(reply.files)}")
    say(f"Resume: {reply.resume}")
    if (shown := reply.offset + len(reply.events)) < reply.total:
        note(f"{reply.total - shown} more; go on with --offset {shown}.")


@command(commands, "show")
def show(
    session: Annotated[str, typer.Argument(help="A session's id, or its first characters.")],
    limit: Limit = 200,
    offset: Offset = 0,
    project: ProjectOption = None,
) -> None:
    """Show what was said and done in a session."""
    emit(send(ShowPastSession(project=where(project), session=session, limit=limit, offset=offset)), _print_session)

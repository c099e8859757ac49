"""deliveries, why and feedback."""

from typing import Annotated

import typer

from daemon.cli.frame import DELIVER, EntryId, ProjectOption, command, is_interactive, send, where
from daemon.cli.output import emit, note, say
from echokeep.api.deliveries import Deliveries, Explained, Feedback, GiveFeedback, ListDeliveries, TryMoment

app = typer.Typer()

SessionOption = Annotated[str | None, typer.Option(metavar="ID", help="Only this agent session.")]


def _print_deliveries(reply: Deliveries) -> None:
    for each in reply.deliveries:
        who = "/".join(filter(None, (each.session, each.subagent)))
        say(f"#{each.id}  {each.at}  {each.client} {who}  {each.event}{'  STOPPED' * each.stopped}", bold=True)
        if each.moment:
            say(f"  at: {' '.join(each.moment.split())}")
        for lesson in each.lessons:
            marks = "".join(f" [{mark}]" for mark in (lesson.feedback, "ran anyway" * lesson.unheeded) if mark)
            say(f"  {lesson.id}  {lesson.title}{marks}\n    {lesson.why}")
    if not reply.deliveries:
        say("Nothing has been delivered. `echokeep doctor` says whether the hooks are installed.")
    if reply.more:
        note("There are older deliveries; raise --limit to see them.")


@command(app, "deliveries", DELIVER)
def deliveries(
    session: SessionOption = None,
    entry: Annotated[str | None, typer.Option(metavar="ID", help="Only those of this entry.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the newest to show.")] = ListDeliveries.limit,
    project: ProjectOption = None,
) -> None:
    """Show what each agent session was told, and why."""
    emit(send(ListDeliveries(project=where(project), session=session, entry=entry, limit=limit)), _print_deliveries)


def _print_explained(reply: Explained) -> None:
    stopped = {each.id for each in reply.stops}
    told = [each for each in reply.fires if each.id not in stopped]
    if not (reply.stops or told):
        say("Nothing would be said.")
    for heading, reasons in (
        ("Would be stopped", reply.stops),
        ("Would be told", told),
        ("Narrowly not", reply.misses),
    ):
        if reasons:
            say(f"{heading}:", bold=True)
        for each in reasons:
            say(f"  {each.id}  {each.source}\n    {' '.join(each.quote.split())[:300]}\n    Why: {each.why}")


@command(app, "why", DELIVER)
def why(
    line: Annotated[str, typer.Argument(metavar="[COMMAND]", help="A shell command, in quotes.")] = "",
    shell: Annotated[str, typer.Option("--command", help="The same.")] = "",
    error: Annotated[str, typer.Option(help="The command failed, and printed this.")] = "",
    path: Annotated[str, typer.Option(metavar="FILE", help="A file that is edited.")] = "",
    text: Annotated[str, typer.Option(help="What the edit writes.")] = "",
    read: Annotated[bool, typer.Option("--read", help="The file is only read.")] = False,
    prompt: Annotated[str, typer.Option(help="What a person asks.")] = "",
    project: ProjectOption = None,
) -> None:
    """Try a command, file or prompt: what would an agent be told?

    It also lists the lessons that narrowly would not be told.
    """
    request = TryMoment(
        project=where(project), command=shell or line, error=error, path=path, text=text, read=read, prompt=prompt
    )
    emit(send(request), _print_explained)


@command(app, "feedback", DELIVER)
def feedback(
    entry_id: EntryId,
    mark: Annotated[Feedback, typer.Argument(case_sensitive=False, help="Whether it fitted the moment.")],
    delivery: Annotated[int | None, typer.Option(min=1, max=2**62, help="Its number; by default the latest.")] = None,
    session: SessionOption = None,
    project: ProjectOption = None,
) -> None:
    """Say whether a lesson was helpful or wrong when it was told.

    After `wrong`, a trigger that echokeep derived by itself no longer fires.
    """
    request = GiveFeedback(
        project=where(project),
        id=entry_id,
        feedback=mark,
        delivery=delivery,
        session=session,
        by_person=is_interactive(),
    )
    reply = send(request)
    quiet = f" Its trigger {reply.quieted} is quiet now." if reply.quieted else ""
    emit(reply, f"Marked {reply.id} {mark} in delivery #{reply.delivery}.{quiet}")

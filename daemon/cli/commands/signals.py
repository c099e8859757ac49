"""signal send, list and ack."""

from typing import Annotated, cast

import typer

from daemon.cli.frame import INTEGRATIONS, ProjectOption, command, group, send, where
from daemon.cli.output import emit, table
from echokeep.api.signals import AcknowledgeSignal, ListSignals, Priority, SendSignal, Signals, SignalType

app = typer.Typer()
signal_commands = group(app, "signal", INTEGRATIONS, "Send and acknowledge signals between conversations.")

_YOU = "Your conversation; by default your git name."


@command(signal_commands, "send")
def send_signal(
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="ESCALATE, BLOCK, COLLISION or DISCOVERY.")],
    subject: Annotated[str, typer.Argument(help="One line.")],
    to: Annotated[str, typer.Option(metavar="NAMES", help="Conversations, a tier such as `tier 1`, or `all`.")] = "all",
    sender: Annotated[str | None, typer.Option("--from", metavar="NAME", envvar="ECHOKEEP_AGENT", help=_YOU)] = None,
    body: Annotated[str, typer.Option(help="The details, in Markdown.")] = "",
    priority: Annotated[str, typer.Option(help="low, normal, high or urgent. A COLLISION is urgent.")] = "normal",
    project: ProjectOption = None,
) -> None:
    """Send a signal. The hooks show it to its addressee until it is acknowledged."""
    request = SendSignal(
        project=where(project),
        type=cast(SignalType, kind),
        subject=subject,
        to=to,
        sender=sender,
        body=body,
        priority=cast(Priority, priority),
    )
    reply = send(request)
    emit(reply, f"Sent {reply.signals[0]['id']}.")


def _print_signals(reply: Signals) -> None:
    rows = ((s["id"], s["priority"], s["status"], s["from"], s["to"], s["subject"]) for s in reply.signals)
    table(("Id", "Priority", "Status", "From", "To", "Subject"), rows, empty="No signals.")


@command(signal_commands, "list")
def list_signals(
    to: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that reach this conversation.")] = None,
    closed: Annotated[bool, typer.Option("--all", help="Acknowledged ones too.")] = False,
    project: ProjectOption = None,
) -> None:
    """List the open signals, urgent ones first."""
    emit(send(ListSignals(project=where(project), to=to, closed=closed)), _print_signals)


@command(signal_commands, "ack")
def acknowledge(
    signal: Annotated[str, typer.Argument(metavar="ID", help="A signal's id, the id's last part, or its file.")],
    by: Annotated[str | None, typer.Option(metavar="NAME", envvar="ECHOKEEP_AGENT", help=_YOU)] = None,
    project: ProjectOption = None,
) -> None:
    """Acknowledge a signal, so that it is shown no more."""
    reply = send(AcknowledgeSignal(project=where(project), id=signal, by=by))
    emit(reply, f"{reply.signals[0]['id']} is {reply.signals[0]['status']}.")

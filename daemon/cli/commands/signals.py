"""signal send, list and ack."""

from typing import Annotated

import typer

from daemon.cli.frame import AGENTS, ProjectOption, Reply, call, command, group, where
from daemon.cli.output import emit, table

app = typer.Typer()
signal_commands = group(app, "signal", AGENTS, "Send and acknowledge signals between conversations.")

_YOU = "Your conversation; by default your git name."


@command(signal_commands, "send")
def send(
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="ESCALATE, BLOCK, COLLISION or DISCOVERY.")],
    subject: Annotated[str, typer.Argument(help="One line.")],
    to: Annotated[str, typer.Option(metavar="NAMES", help="Conversations, a tier such as `tier 1`, or `all`.")] = "all",
    sender: Annotated[str | None, typer.Option("--from", metavar="NAME", envvar="ECHOKEEP_AGENT", help=_YOU)] = None,
    body: Annotated[str, typer.Option(help="The details, in Markdown.")] = "",
    priority: Annotated[str, typer.Option(help="low, normal, high or urgent. A COLLISION is urgent.")] = "normal",
    project: ProjectOption = None,
) -> None:
    """Send a signal. The hooks show it to its addressee until it is acknowledged."""
    fields = {"type": kind, "subject": subject, "to": to, "sender": sender, "body": body, "priority": priority}
    reply = call("signal.send", project=where(project), **fields)
    emit(reply, f"Sent {reply['signals'][0]['id']}.")


def _print_signals(reply: Reply) -> None:
    keys = ("id", "priority", "status", "from", "to", "subject")
    rows = ([signal[key] for key in keys] for signal in reply["signals"])
    table([key.capitalize() for key in keys], rows, empty="No signals.")


@command(signal_commands, "list")
def list_signals(
    to: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that reach this conversation.")] = None,
    closed: Annotated[bool, typer.Option("--all", help="Acknowledged ones too.")] = False,
    project: ProjectOption = None,
) -> None:
    """List the open signals, urgent ones first."""
    emit(call("signal.list", project=where(project), to=to, closed=closed), _print_signals)


@command(signal_commands, "ack")
def acknowledge(
    signal: Annotated[str, typer.Argument(metavar="ID", help="A signal's id, the id's last part, or its file.")],
    by: Annotated[str | None, typer.Option(metavar="NAME", envvar="ECHOKEEP_AGENT", help=_YOU)] = None,
    project: ProjectOption = None,
) -> None:
    """Acknowledge a signal, so that it is shown no more."""
    reply = call("signal.ack", project=where(project), id=signal, by=by)
    emit(reply, f"{reply['signals'][0]['id']} is {reply['signals'][0]['status']}.")

"""digest."""

from typing import Annotated

import typer

from daemon.cli.frame import DAILY, ProjectOption, command, send, where
from daemon.cli.output import emit, say
from echokeep.api.tending import Digest, GetDigest

app = typer.Typer()

_SHOWN = 5


def _print_digest(reply: Digest) -> None:
    say(f"Since {reply.since}")
    parts = {
        "Learned": reply.learned,
        "Delivered": reply.delivered,
        "Stopped": reply.stopped,
        "Outdated": reply.outdated,
    }
    for name, mentions in parts.items():
        say(f"\n{name}: {len(mentions) or 'nothing'}", bold=True)
        for each in mentions[:_SHOWN]:
            say(f"  {each.id}  {each.title} ({each.note})")
        if len(mentions) > _SHOWN:
            say(f"  and {len(mentions) - _SHOWN} more, which --json lists")
    say(f"\nWaiting: {', '.join(f'{count} {kind}' for kind, count in reply.waiting.items()) or 'nothing'}", bold=True)
    if reply.waiting:
        say("  Go through them with `echokeep review`.")


@command(app, "digest", DAILY)
def digest(
    days: Annotated[int, typer.Option(min=1, max=3650, help="How far to look back.")] = 7,
    project: ProjectOption = None,
) -> None:
    """Sum up the week: what was learned, told and stopped.

    It also says what became outdated, and what waits for you.
    """
    emit(send(GetDigest(project=where(project), days=days)), _print_digest)

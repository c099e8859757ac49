"""save and context."""

from typing import Annotated, cast

import typer

from daemon.cli.frame import (
    DAILY,
    DELIVER,
    ContextFiles,
    ProjectOption,
    command,
    is_interactive,
    read_stdin,
    send,
    where,
)
from daemon.cli.output import emit, say
from echokeep.api.entries import Tier
from echokeep.api.saving import Save, Saved, SaveScope
from echokeep.api.search import Recall

app = typer.Typer()


def _print_saved(reply: Saved) -> None:
    if not (entry := reply.entry):
        say(f"Not saved: this text was {reply.status}. Reason: {reply.reason}")
        return
    say(f"{'Saved' if reply.status == 'saved' else 'Already saved as'} {entry.id} in {entry.path}")
    for change in reply.changes:
        say(f"Changed in the {change.field}, line {change.line}: {change.what}")
    for older in reply.superseded:
        say(f"It supersedes {older}.")
    if reply.until:
        say(f"Its last day is {reply.until}. After that, no agent is told it unasked.")
    for other in reply.noticed:
        say(f"It {'repeats' if other.kind == 'repeat' else 'seems to reverse'} {other.id}  {other.text}")
        if other.kind == "reversal":
            say(f"  Why: {other.reason}. To settle it: echokeep review --accept {other.suggestion}")
    for near in (near for near in reply.nearest if near.id not in {other.id for other in reply.noticed}):
        say(f"Similar: {near.id}  {near.title}")


@command(app, "save", DAILY)
def save(
    text: Annotated[str, typer.Argument(help="What to remember; `-` or nothing reads stdin.")] = "-",
    title: Annotated[str | None, typer.Option(help="By default the text's first words.")] = None,
    role: Annotated[str, typer.Option(help="The folder under .rune/echoes.")] = "saved",
    tier: Annotated[str, typer.Option(help="etched, notes, inscribed, observations or traced.")] = "inscribed",
    category: Annotated[str, typer.Option(help="Such as pattern, decision or debugging.")] = "general",
    tag: Annotated[list[str] | None, typer.Option(help="May be given several times.")] = None,
    confidence: Annotated[str | None, typer.Option(help="HIGH, MEDIUM, LOW or a number up to 1.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The last day on which it holds.")] = None,
    topic_key: Annotated[str | None, typer.Option(help="Supersede the earlier entry with this key.")] = None,
    when: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND:PATTERN", help="When it applies, as in 'command:pip install'. Can be repeated."),
    ] = None,
    supersedes: Annotated[str | None, typer.Option(metavar="ID", help="Supersede this entry.")] = None,
    personal: Annotated[
        bool, typer.Option("--personal", help="Keep it outside the repository, for you alone.")
    ] = False,
    scope: Annotated[
        SaveScope, typer.Option(case_sensitive=False, help="`global` saves for every project.")
    ] = "project",
    project: ProjectOption = None,
) -> None:
    """Save a lesson for this project's agents.

    It goes into a Markdown file under `.rune/echoes/`. Exits 1 if a person has ruled the text out.
    """
    request = Save(
        project=where(project),
        content=read_stdin() if text == "-" else text,
        title=title,
        role=role,
        tier=cast(Tier, tier),  # the daemon checks it
        category=category,
        tags=tuple(tag or ()),
        confidence=Save.confidence if confidence is None else confidence,
        until=until,
        topic_key=topic_key,
        supersedes=supersedes,
        when=tuple(when or ()),
        scope=scope,
        personal=personal,
        origin="human" if is_interactive() else "agent",
    )
    reply = send(request)
    emit(reply, _print_saved)
    if not reply.entry:
        raise typer.Exit(1)


@command(app, "context", DELIVER)
def context(
    query: Annotated[list[str] | None, typer.Argument(help="By default, what matters most.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The budget.")] = None,
    context_file: ContextFiles = None,
    project: ProjectOption = None,
) -> None:
    """Print entries to paste into a prompt, within a token budget."""
    request = Recall(
        project=where(project),
        query=" ".join(query or ()),
        max_tokens=max_tokens,
        context_files=tuple(context_file or ()),
    )
    reply = send(request)
    emit(reply, reply.text)

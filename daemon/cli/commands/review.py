"""conflicts and review."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import typer

from daemon.cli import output
from daemon.cli.commands.entries import heading
from daemon.cli.frame import CURATE, ProjectOption, command, is_interactive, send, where
from daemon.cli.output import emit, say
from echokeep.api.code import ConfirmStale, ListStale
from echokeep.api.entries import Entry, VerdictKind
from echokeep.api.verdicts import (
    ChangeLink,
    Conflicts,
    DismissRequest,
    GiveVerdict,
    ListConflicts,
    ListRequests,
    OpenRequest,
    Pair,
)

app = typer.Typer()

Item = TypeVar("Item", bound=Entry | Pair)
_VERDICTS: dict[str, VerdictKind] = {"verify": "verified", "reject": "rejected", "deprecate": "deprecated"}


def _print_entry(entry: Entry) -> None:
    heading(entry)
    say(f"\n{entry.content}\n")


def _print_conflicts(reply: Conflicts) -> None:
    for pair in reply.conflicts:
        say(f"{pair.a.id}  {pair.a.title}\n  contradicts {pair.b.id}  {pair.b.title}")
    if not reply.conflicts:
        say("No open contradictions.")
    for lost in reply.lost_versions:
        say(f"\n{lost.id}  {lost.title}", bold=True)
        say(f"  This version by {lost.author or 'a teammate'} lost at {lost.at}: {lost.reason}\n")
        say(lost.content)


@command(app, "conflicts", CURATE)
def conflicts(project: ProjectOption = None) -> None:
    """List open contradictions, and edits that lost to a teammate's."""
    emit(send(ListConflicts(project=where(project))), _print_conflicts)


def _choose(*choices: str) -> str:
    """Each choice is picked by its first character. `quit` ends the review."""
    by_key = {choice[0]: choice for choice in (*choices, "skip", "quit")}
    menu = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in by_key.values())
    while (key := typer.prompt(menu, default="s", show_default=False).strip().lower()[:1]) not in by_key:
        pass
    if key == "q":
        raise typer.Exit
    return by_key[key]


def _give(folder: str, entry: Entry, kind: VerdictKind, reason: str | None = None) -> None:
    reason = reason or (typer.prompt("Reason") if kind == "rejected" else None)
    send(GiveVerdict(project=folder, id=entry.id, kind=kind, reason=reason, confirmed_by="terminal"))


def _review_request(folder: str, entry: OpenRequest) -> None:
    say(f"An agent asks you to verify this. {entry.reason}")
    _print_entry(entry)
    choice = _choose(*_VERDICTS, "ignore for good")
    if kind := _VERDICTS.get(choice):
        _give(folder, entry, kind)
    elif choice != "skip":
        send(DismissRequest(project=folder, id=entry.id))


def _review_pair(folder: str, pair: Pair) -> None:
    say("These two contradict each other.")
    for side, entry in (("a", pair.a), ("b", pair.b)):
        say(f"{side}:")
        _print_entry(entry)
    choice = _choose("a is right", "b is right", "no contradiction")
    if choice.endswith("right"):
        right, wrong = (pair.a, pair.b) if choice[0] == "a" else (pair.b, pair.a)
        _give(folder, wrong, "rejected", f"contradicts {right.id}")
        _give(folder, right, "verified")
    elif choice != "skip":
        a, b = pair.a.id, pair.b.id
        send(ChangeLink(project=folder, source=a, target=b, kind="contradicts", remove=True, by_person=True))


def _review_stale(folder: str, entry: Entry) -> None:
    say("The code that this cites has changed.")
    _print_entry(entry)
    choice = _choose("confirm that it still holds", "retire")
    if choice == "retire":
        _give(folder, entry, "deprecated", entry.stale)
    elif choice != "skip":
        send(ConfirmStale(project=folder, id=entry.id, actor="terminal"))


@command(app, "review", CURATE)
def review(project: ProjectOption = None) -> None:
    """Go through agents' requests, open contradictions and stale entries. Without a terminal, list them."""
    folder = where(project)

    def requests() -> list[OpenRequest]:
        return send(ListRequests(project=folder)).requests

    def pairs() -> list[Pair]:
        return send(ListConflicts(project=folder)).conflicts

    def stale() -> list[Entry]:
        return send(ListStale(project=folder)).entries

    if output.mode.json or not is_interactive():
        waiting: dict[str, Sequence[Entry | Pair]] = {"requests": requests(), "conflicts": pairs(), "stale": stale()}
        counts = ", ".join(f"{len(items)} {name}" for name, items in waiting.items())
        emit(waiting, f"Waiting: {counts}. Run this on a terminal to go through them.")
        return
    for request in _each_once(requests):
        _review_request(folder, request)
    for pair in _each_once(pairs):
        _review_pair(folder, pair)
    for entry in _each_once(stale):
        _review_stale(folder, entry)
    say("Nothing more to review.")


def _each_once(waiting: Callable[[], list[Item]]) -> Iterator[Item]:
    """Asks again after each item, since one verdict can settle several."""
    seen: list[object] = []
    while item := next((item for item in waiting() if _name(item) not in seen), None):
        seen.append(_name(item))
        yield item


def _name(item: Entry | Pair) -> object:
    return (item.a.id, item.b.id) if isinstance(item, Pair) else item.id

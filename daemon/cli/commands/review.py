"""conflicts and review."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Annotated, Any, TypeVar

import typer

from daemon.cli import output
from daemon.cli.commands.entries import heading
from daemon.cli.commands.verdicts import describe_others
from daemon.cli.frame import (
    CURATE,
    DAILY,
    ProjectOption,
    Yes,
    command,
    is_interactive,
    require_confirmation,
    send,
    where,
)
from daemon.cli.keyboard import Keyboard
from daemon.cli.output import emit, say
from echokeep.api.code import ConfirmStale, ListStale
from echokeep.api.entries import Entry, VerdictKind
from echokeep.api.messages import Request
from echokeep.api.suggestions import (
    AcceptSuggestion,
    Decided,
    DismissSuggestion,
    ListSuggestions,
    ShowSuggestion,
    Suggestion,
    SuggestionState,
    UndoSuggestion,
)
from echokeep.api.verdicts import (
    ChangeLink,
    ConfirmedBy,
    Conflicts,
    DismissRequest,
    GiveVerdict,
    ListConflicts,
    ListRequests,
    OpenRequest,
    Pair,
    PreviewVerdict,
)
from echokeep.base.errors import usage_error

app = typer.Typer()

Item = TypeVar("Item", bound=Entry | Pair | Suggestion)
# These mislead an agent for as long as they wait, so they go before all other questions.
_URGENT = ("reversal", "rejected", "unheeded")
_OWN_TRACES = ("session", "prompt")
_keyboard = cache(Keyboard)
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
    while (key := _keyboard().key(menu) or "s") not in by_key:
        pass
    if key == "q":
        raise typer.Exit
    return by_key[key]


def _give(folder: str, entry: Entry, kind: VerdictKind, reason: str | None = None) -> None:
    reason = reason or (_keyboard().line("Reason") if kind == "rejected" else None)
    touched = send(PreviewVerdict(project=folder, id=entry.id, action="verify" if kind == "verified" else "rule out"))
    for line in describe_others(touched):
        say(line)
    if len(touched.entries) > 1 and not typer.confirm("These copies get the verdict too. Go on?"):
        return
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


def _print_suggestion(suggestion: Suggestion) -> None:
    say(f"{suggestion.id}  {suggestion.kind}: {suggestion.reason}\n", bold=True)
    for number, entry in enumerate(suggestion.texts, 1):
        if len(suggestion.texts) > 1:
            say(f"{number}:")
        _print_entry(entry)
    for name, value in suggestion.details.items():
        if value and isinstance(value, str):
            say(f"{name}: {value}")
    if suggestion.advice:
        say(f"An agent advises: {suggestion.advice}")
    say(f"Accepting it {suggestion.accepting}.")


def _print_decided(decisions: list[Decided]) -> None:
    for decided in decisions:
        say(f"{decided.suggestion.id}: {decided.done}")
        for place in decided.lines_to_edit:
            say(f"  Agents still read {place.id} at {place.path}:{place.line}. Edit that line.")


def _review_suggestion(folder: str, suggestion: Suggestion) -> None:
    _print_suggestion(suggestion)
    keepable = suggestion.entries[:9] if suggestion.kind in ("repeat", "reversal") else []
    others = {f"{number} keep no. {number} instead": name for number, name in enumerate(keepable, 1) if number > 1}
    choice = _choose("accept", *others, "dismiss")
    if choice == "dismiss":
        _print_decided([send(DismissSuggestion(project=folder, id=suggestion.id, confirmed_by="terminal"))])
    elif choice != "skip":
        request = AcceptSuggestion(project=folder, id=suggestion.id, confirmed_by="terminal", keep=others.get(choice))
        _print_decided([send(request)])
    say()


def _decide(folder: str, accept: list[str], dismiss: list[str], undo: list[str], keep: str | None, yes: bool) -> None:
    # Every id is looked up before anything is decided.
    for suggestion in [send(ShowSuggestion(project=folder, id=name)) for name in (*accept, *dismiss, *undo)]:
        if is_interactive() and not (yes or output.mode.json):
            _print_suggestion(suggestion)
    asked = {"accept": accept, "dismiss": dismiss, "undo": undo}
    question = "; ".join(f"{verb} {', '.join(names)}" for verb, names in asked.items() if names)
    require_confirmation(f"{question.capitalize()}?", yes=yes)
    how: ConfirmedBy = "--yes" if yes else "terminal"
    decisions: list[Decided] = []
    requests: list[Request[Decided]] = [UndoSuggestion(project=folder, id=name, confirmed_by=how) for name in undo]
    requests += [AcceptSuggestion(project=folder, id=name, confirmed_by=how, keep=keep) for name in accept]
    requests += [DismissSuggestion(project=folder, id=name, confirmed_by=how) for name in dismiss]
    for request in requests:
        decisions.append(send(request))
        if not output.mode.json:
            _print_decided(decisions[-1:])
    emit({"decided": decisions}, lambda _: None)


def _print_lines(suggestions: list[Suggestion]) -> None:
    for suggestion in suggestions:
        decided = f" ({suggestion.state} by {suggestion.decided_by})" if suggestion.decided_by else ""
        say(f"{suggestion.id}  {suggestion.kind}: {suggestion.reason}{decided}")
        for entry in suggestion.texts:
            say(f"    {entry.id}  {' '.join((entry.content or entry.title).split())[:100]}")


def _list_decided(folder: str) -> None:
    states: tuple[SuggestionState, ...] = ("accepted", "dismissed")
    found = [each for state in states for each in send(ListSuggestions(project=folder, state=state)).suggestions]
    found.sort(key=lambda each: each.decided_at or "", reverse=True)
    emit({"suggestions": found}, (lambda _: _print_lines(found)) if found else "Nothing has been decided.")


def _note_uncompared(count: int) -> None:
    if count:
        output.note(f"The daemon is still comparing {count:,} entries, so more may come.")


def _counted(waiting: dict[str, Sequence[Entry | Pair | Suggestion]]) -> str:
    sizes = {name: len(items) for name, items in waiting.items() if items}
    return ", ".join(f"{size} {name.removesuffix('s') if size == 1 else name}" for name, size in sizes.items())


def _go_through(folder: str) -> None:
    def suggestions() -> list[Suggestion]:
        return send(ListSuggestions(project=folder)).suggestions

    found = send(ListSuggestions(project=folder))
    _note_uncompared(found.uncompared)
    if counts := _counted(waiting_in(folder) | {"suggestions": found.suggestions}):
        say(f"Waiting: {counts}.")
    if found.suggestions:
        say("`echokeep review --undo ID` takes back what you decide on a suggestion.\n")
    for suggestion in _each_once(lambda: [each for each in suggestions() if each.kind in _URGENT]):
        _review_suggestion(folder, suggestion)
    for request in _each_once(lambda: send(ListRequests(project=folder)).requests):
        _review_request(folder, request)
    for pair in _each_once(lambda: send(ListConflicts(project=folder)).conflicts):
        _review_pair(folder, pair)
    for suggestion in _each_once(lambda: [each for each in suggestions() if each.kind not in _URGENT]):
        _review_suggestion(folder, suggestion)
    for entry in _each_once(lambda: _stale(folder)):
        _review_stale(folder, entry)
    say("Nothing more to review.")


def _stale(folder: str) -> list[Entry]:
    return [entry for entry in send(ListStale(project=folder)).entries if entry.kind not in _OWN_TRACES]


def waiting_in(folder: str) -> dict[str, Sequence[Entry | Pair | Suggestion]]:
    return {
        "requests": send(ListRequests(project=folder)).requests,
        "conflicts": send(ListConflicts(project=folder)).conflicts,
        "stale": _stale(folder),
    }


def _list_waiting(folder: str) -> None:
    found = send(ListSuggestions(project=folder))
    waiting = waiting_in(folder) | {"suggestions": found.suggestions}
    if not output.mode.json:
        _print_lines(found.suggestions)
    _note_uncompared(found.uncompared)
    counts = _counted(waiting)
    emit(waiting, f"Waiting: {counts}. Run this on a terminal to go through them." if counts else "Nothing waits.")


def _ids(meaning: str) -> Any:
    return typer.Option(metavar="ID", help=f"{meaning} Can be repeated.")


@command(app, "review", DAILY)
def review(
    accept: Annotated[list[str] | None, _ids("Accept this suggestion.")] = None,
    dismiss: Annotated[list[str] | None, _ids("Dismiss this suggestion for good.")] = None,
    undo: Annotated[list[str] | None, _ids("Take back the decision on this suggestion.")] = None,
    keep: Annotated[str | None, typer.Option(metavar="ID", help="With --accept: the entry to keep.")] = None,
    decided: Annotated[bool, typer.Option("--decided", help="List the suggestions that were decided.")] = False,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Decide what waits for you, such as two rules that disagree.

    That is suggestions, agents' requests, contradictions and stale entries. Without a terminal it lists them.
    """
    folder = where(project)
    if keep and len(accept or ()) != 1:
        raise usage_error("--keep goes with one --accept", fix="Name the suggestion with --accept.")
    if accept or dismiss or undo:
        _decide(folder, accept or [], dismiss or [], undo or [], keep, yes)
    elif decided:
        _list_decided(folder)
    elif output.mode.json or not is_interactive():
        _list_waiting(folder)
    else:
        _go_through(folder)


def _each_once(waiting: Callable[[], list[Item]]) -> Iterator[Item]:
    """Asks again after each item, since one verdict can settle several."""
    seen: list[object] = []
    while item := next((item for item in waiting() if _name(item) not in seen), None):
        seen.append(_name(item))
        yield item


def _name(item: Entry | Pair | Suggestion) -> object:
    return (item.a.id, item.b.id) if isinstance(item, Pair) else item.id

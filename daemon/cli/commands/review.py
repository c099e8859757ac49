"""conflicts and review."""

import typer

from daemon.cli import output
from daemon.cli.commands.entries import heading
from daemon.cli.frame import CURATE, ProjectOption, Reply, call, command, is_interactive, where
from daemon.cli.output import emit, say

app = typer.Typer()


def _print_entry(entry: Reply) -> None:
    heading(entry)
    say(f"\n{entry['content']}\n")


def _print_conflicts(reply: Reply) -> None:
    for pair in reply["conflicts"]:
        say(f"{pair['a']['id']}  {pair['a']['title']}\n  contradicts {pair['b']['id']}  {pair['b']['title']}")
    if not reply["conflicts"]:
        say("No open contradictions.")
    for lost in reply["lost_versions"]:
        say(f"\n{lost['id']}  {lost['title']}", bold=True)
        say(f"  This version by {lost['author'] or 'a teammate'} lost at {lost['at']}: {lost['reason']}\n")
        say(lost["content"])


@command(app, "conflicts", CURATE)
def conflicts(project: ProjectOption = None) -> None:
    """List open contradictions, and edits that lost to a teammate's."""
    emit(call("conflicts", project=where(project)), _print_conflicts)


def _choose(*choices: str) -> str:
    """Each choice is picked by its first character. `quit` ends the review."""
    by_key = {choice[0]: choice for choice in (*choices, "skip", "quit")}
    menu = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in by_key.values())
    while (key := typer.prompt(menu, default="s", show_default=False).strip().lower()[:1]) not in by_key:
        pass
    if key == "q":
        raise typer.Exit
    return by_key[key]


def _give(folder: str, entry: Reply, kind: str, reason: str | None = None) -> None:
    reason = reason or (typer.prompt("Reason") if kind == "rejected" else None)
    call("verdict.give", project=folder, id=entry["id"], kind=kind, reason=reason, confirmed_by="terminal")


def _review_request(folder: str, entry: Reply) -> None:
    say(f"An agent asks you to verify this. {entry['reason']}")
    _print_entry(entry)
    choice = _choose("verify", "reject", "deprecate", "ignore for good")
    if kind := {"verify": "verified", "reject": "rejected", "deprecate": "deprecated"}.get(choice):
        _give(folder, entry, kind)
    elif choice != "skip":
        call("verdict.dismiss", project=folder, id=entry["id"])


def _review_pair(folder: str, pair: Reply) -> None:
    say("These two contradict each other.")
    for side in "ab":
        say(f"{side}:")
        _print_entry(pair[side])
    choice = _choose("a is right", "b is right", "no contradiction")
    if choice.endswith("right"):
        right, wrong = (pair["a"], pair["b"]) if choice[0] == "a" else (pair["b"], pair["a"])
        _give(folder, wrong, "rejected", f"contradicts {right['id']}")
        _give(folder, right, "verified")
    elif choice != "skip":
        ends = {"source": pair["a"]["id"], "target": pair["b"]["id"]}
        call("link", project=folder, **ends, kind="contradicts", remove=True, by_person=True)


def _review_stale(folder: str, entry: Reply) -> None:
    say("The code that this cites has changed.")
    _print_entry(entry)
    choice = _choose("confirm that it still holds", "retire")
    if choice == "retire":
        _give(folder, entry, "deprecated", entry["stale"])
    elif choice != "skip":
        call("stale.confirm", project=folder, id=entry["id"], actor="terminal")


@command(app, "review", CURATE)
def review(project: ProjectOption = None) -> None:
    """Go through agents' requests, open contradictions and stale entries. Without a terminal, list them."""
    folder = where(project)
    steps = {
        "requests": ("verdict.requests", "requests", _review_request),
        "conflicts": ("conflicts", "conflicts", _review_pair),
        "stale": ("stale.list", "entries", _review_stale),
    }
    if output.mode.json or not is_interactive():
        waiting = {name: call(operation, project=folder)[key] for name, (operation, key, _) in steps.items()}
        counts = ", ".join(f"{len(items)} {name}" for name, items in waiting.items())
        emit(waiting, f"Waiting: {counts}. Run this on a terminal to go through them.")
        return
    for operation, key, ask in steps.values():
        seen: list[object] = []
        # Asked again each time, since one verdict can settle several.
        while item := next((item for item in call(operation, project=folder)[key] if _name(item) not in seen), None):
            seen.append(_name(item))
            ask(folder, item)
    say("Nothing more to review.")


def _name(item: Reply) -> object:
    return item.get("id") or (item["a"]["id"], item["b"]["id"])

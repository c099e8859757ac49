"""elevate."""

import re
import sys
from typing import Annotated

import typer

from daemon.cli import output
from daemon.cli.frame import SHARE, ProjectOption, Yes, command, require_confirmation, send, where
from daemon.cli.output import emit, note, say
from echokeep.api.elevation import Candidates, Elevate, Elevated, ListCandidates
from echokeep.api.entries import Entry
from echokeep.api.search import Show
from echokeep.base.errors import usage_error

app = typer.Typer()


def _chosen(selection: str, candidates: list[Entry]) -> list[Entry]:
    if selection == "all":
        return candidates
    numbers = re.split(r"[,\s]+", selection.strip(", "))
    if wrong := [word for word in numbers if not (word.isdecimal() and 1 <= int(word[:9]) <= len(candidates))]:
        raise usage_error(
            f"{wrong[0]!r} is not on the list", fix=f"Give numbers from 1 to {len(candidates)}, `all` or `cancel`."
        )
    return [candidates[number - 1] for number in dict.fromkeys(map(int, numbers))]


def _print_result(reply: Elevated) -> None:
    for title in reply.skipped:
        say(f"Skipping '{title}' — already elevated")
    say(
        f"Elevated {len(reply.elevated)} entries to global scope (domain: {reply.domain}). "
        f"Skipped {len(reply.skipped)} duplicates."
    )


@command(app, "elevate", SHARE)
def elevate(
    entry_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID...]", help="These entries; by default you choose from a list.")
    ] = None,
    scope: Annotated[str | None, typer.Option(metavar="DOMAIN", help="The domain, such as backend. Required.")] = None,
    select: Annotated[str | None, typer.Option(metavar="1,3|all", help="Choose without being asked.")] = None,
    yes: Yes = False,
    project: ProjectOption = None,
) -> None:
    """Copy entries to the global scope, for all your projects."""
    offer = send(ListCandidates(project=where(project), domain=scope))
    candidates = offer.candidates
    if entry_ids:
        if select is not None:
            raise usage_error("ids and --select exclude each other", fix="Give one of them.")
        _elevate(where(project), offer, _named(entry_ids, where(project), candidates), yes)
        return
    if not candidates or (output.mode.json and select is None):
        emit(offer, "Nothing to elevate: observations and elevated entries are not offered.")
        return
    if not output.mode.json:
        for number, entry in enumerate(candidates, 1):
            warnings = "".join(f" [{warning}]" for warning in entry.warnings)
            say(f"{number}. [{entry.tier}] {entry.title} ({entry.date}) — {entry.role}{warnings}")
    if select is None:
        note("Elevate which? Give numbers, `all` or `cancel`:")
        select = sys.stdin.readline()
    selection = select.strip().lower()
    if selection in ("", "cancel"):
        emit({"domain": offer.domain, "elevated": [], "skipped": [], "written": False}, "Cancelled.")
        return
    _elevate(where(project), offer, [entry.id for entry in _chosen(selection, candidates)], yes)


def _named(entry_ids: list[str], folder: str, candidates: list[Entry]) -> list[str]:
    ids = dict.fromkeys(send(Show(project=folder, id=name, record=False)).id for name in entry_ids)
    if refused := sorted(ids.keys() - {entry.id for entry in candidates}):
        fix = "Only the project's active echoes can be, and no observation. Leave the ids out to see them."
        raise usage_error(f"{refused[0]} cannot be elevated", fix=fix)
    return list(ids)


def _elevate(folder: str, offer: Candidates, ids: list[str], yes: bool) -> None:
    request = Elevate(project=folder, domain=offer.domain, ids=ids)
    reply = send(request)
    if not reply.written:
        note(
            f"Warning: that makes {reply.total} elevated entries, past {offer.limit}. "
            "Consider archiving the oldest: move them to echoes/global/archive/MEMORY-<date>.md."
        )
        require_confirmation("Elevate anyway?", yes=yes)
        request.past_limit = True
        reply = send(request)
    emit(reply, _print_result)

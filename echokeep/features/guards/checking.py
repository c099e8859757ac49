"""Which guards stop a tool call.

A hook runs this too while the daemon is down, so it reads through a plain connection and imports none of the store.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from echokeep.api.hooks import HookEvent
from echokeep.api.triggers import Guard, GuardMode
from echokeep.base.checkouts import main_checkout
from echokeep.features.guards import attempts
from echokeep.model.quoting import MOMENT_CHARACTERS, Quote, fitted
from echokeep.model.triggers import Trigger, parse_trigger, read_trigger, written_triggers
from echokeep.search.triggers.events import moment_of
from echokeep.search.triggers.stated import fires

# The others are known only when it is too late to stop anything.
GUARDABLE = ("command", "path", "text")
_GLOBAL = 0
_MOST_QUOTED = 3
_ADVICE: dict[GuardMode, str] = {
    "once": "Stopped by a guard that the user set in echokeep. Read the rule and follow it. "
    "If the call is right all the same, make it again: this guard stops only the first attempt.",
    "always": "Stopped by a guard that the user set in echokeep. It stops every such attempt: "
    "follow the rule, or ask the user. Do not work around it.",
}


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def lesson_digest(title: str, content: str, tags: Sequence[str]) -> str:
    return digest(title, " ".join(content.split()), *written_triggers(tags, content))


class Guarded(NamedTuple):
    pk: int
    project_id: int
    content: str
    guard: Guard


def load(connection: sqlite3.Connection, project_ids: Sequence[int] | None = None) -> list[Guarded]:
    """The guards of these projects' entries, or (None) of all, suspended ones included."""
    rows = connection.execute(
        "SELECT e.pk, e.project_id, e.id, e.state, t.title, t.content, t.tags, g.mode, g.lesson, g.triggers, g.made_by,"
        ' g.made_at, (SELECT json_group_array("trigger") FROM entry_triggers a WHERE a.entry = e.pk AND NOT a.quiet)'
        " FROM guards g CROSS JOIN entries e ON e.pk = g.entry JOIN texts t ON t.pk = e.pk"
        " WHERE ?1 = 'null' OR e.project_id IN (SELECT value FROM json_each(?1)) ORDER BY g.mode, e.pk",
        (json.dumps(project_ids),),
    )
    found = []
    for pk, project_id, entry_id, state, title, content, tags, mode, lesson, confirmed, by, at, added in rows:
        stated = [*written_triggers(tags.splitlines(), content), *filter(None, map(read_trigger, json.loads(added)))]
        triggers = [str(each) for each in dict.fromkeys(stated) if digest(each) in confirmed]
        suspended = None
        if state != "active":
            suspended = f"the lesson is {state}"
        elif lesson != lesson_digest(title, content, tags.splitlines()):
            suspended = "the lesson was edited"
        found.append(Guarded(pk, project_id, content, Guard(entry_id, title, mode, triggers, suspended, by, at)))
    return found


class Stop(NamedTuple):
    guarded: Guarded
    trigger: Trigger
    project_id: int  # in which the call was made

    @property
    def why(self) -> str:
        return f"its guard ({self.guarded.guard.mode}) stops {self.trigger}"


def _checkouts(connection: sqlite3.Connection, folder: Path) -> Iterator[tuple[int, Path]]:
    """The projects around a folder that have their hooks on. A submodule is no way out of its project's guards."""
    for root in (folder, *folder.parents):
        yield from (
            (project_id, root)
            for (project_id,) in connection.execute(
                "SELECT id FROM projects WHERE hooks AND NOT removed"
                " AND (path IN (?1, ?2) OR id = (SELECT project_id FROM worktrees WHERE path = ?1))",
                (str(root), str(main_checkout(root))),
            )
        )


def matching(connection: sqlite3.Connection, event: HookEvent) -> list[Stop]:
    """The guards in force that the call sets off, those that always stop first."""
    if event.event != "pre-tool-use" or not connection.execute("SELECT 1 FROM guards").fetchone():
        return []
    folder = Path(event.project).resolve()
    calls = [(HookEvent(event=event.event, project=event.project, command=event.command), folder)] * bool(event.command)
    for edit in event.edits:
        # A file is guarded by its own project, wherever the agent stands.
        call = HookEvent(event=event.event, project=event.project, edits=(edit,))
        calls.append((call, Path(edit[0]).resolve().parent))
    stops: dict[int, Stop] = {}
    for call, place in calls:
        around = list(_checkouts(connection, place))
        # A global guard also covers a file that lies in no project.
        scopes = [(pk, root, [pk, _GLOBAL]) for pk, root in around] or [
            (pk, root, [_GLOBAL]) for pk, root in _checkouts(connection, folder)
        ]
        for project_id, root, project_ids in scopes:
            moment = moment_of(call, root)
            for guarded in load(connection, project_ids):
                triggers = [] if guarded.guard.suspended else map(parse_trigger, guarded.guard.triggers)
                if moment and (trigger := next((each for each in triggers if fires(each, moment)), None)):
                    stops.setdefault(guarded.pk, Stop(guarded, trigger, project_id))
    return sorted(stops.values(), key=lambda stop: stop.guarded.guard.mode)


def stopping(connection: sqlite3.Connection, data_dir: Path, event: HookEvent) -> list[Stop]:
    """Those that deny this attempt, as many as one denial can quote. It counts as their session's first."""
    stops = []
    for stop in matching(connection, event):
        guard = stop.guarded.guard
        name = digest(guard.id, guard.made_at)
        if guard.mode == "always" or attempts.is_first(
            data_dir, guard=name, context=event.context_id, attempt=event.attempt
        ):
            stops.append(stop)
        if len(stops) == _MOST_QUOTED:
            break
    return stops


def denial(stops: Sequence[Stop], sources: Sequence[str] = ()) -> str:
    """What the agent is told. `sources` says where each lesson stands."""
    if not stops:
        return ""
    advice = _ADVICE[stops[0].guarded.guard.mode]
    quotes = [
        Quote(stop.guarded.guard.id, source, stop.guarded.guard.title, stop.guarded.content)
        for stop, source in zip(stops, sources or ["guard"] * len(stops), strict=True)
    ]
    return "\n".join([advice, *fitted(quotes, MOMENT_CHARACTERS - len(advice) - 1)])

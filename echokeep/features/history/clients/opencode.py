"""opencode: the tables `session`, `message` and `part` of `opencode.db`. A part changes until it is finished."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from echokeep.api.history import EventKind
from echokeep.features.history.clients.codex import patched_files
from echokeep.features.history.clients.values import Json, mapping, moment, parsed, string
from echokeep.features.history.records import Called, Ended, Record, Said, Setting
from echokeep.store.db import EACH, each

_TOOLS: dict[str, EventKind] = {
    **dict.fromkeys(("bash", "shell"), "command"),
    **dict.fromkeys(("edit", "multiedit", "write", "patch", "apply_patch"), "edit"),
    "read": "read",
}
_PARTS = (
    "SELECT p.rowid, p.id, p.time_created, coalesce(s.parent_id, s.id), s.parent_id IS NOT NULL, s.directory,"
    " CAST(m.data AS BLOB), CAST(p.data AS BLOB)"
    " FROM part p CROSS JOIN message m ON m.id = p.message_id CROSS JOIN session s ON s.id = p.session_id"
)
# A part that a crash left unfinished is given up once this many later ones are waiting.
_UNFINISHED = 100


@dataclass
class Cursor:
    row: int = 0  # the last of `part` that was read
    created: int = 0  # that row's time
    unfinished: list[int] = field(default_factory=list)


def read(
    db: sqlite3.Connection, cursor: Cursor, wanted: Callable[[str], object], room: int
) -> tuple[list[tuple[Setting, Record]], bool]:
    """The records of about `room` bytes of sessions in wanted folders, and whether there are more. Moves the cursor."""
    # Undoing a turn deletes its parts, and new ones then take their row numbers.
    last_known = "SELECT rowid FROM part WHERE rowid <= ? AND time_created <= ? ORDER BY rowid DESC LIMIT 1"
    (cursor.row,) = db.execute(last_known, (cursor.row, cursor.created)).fetchone() or (0,)
    waiting, cursor.unfinished = each(row for row in cursor.unfinished if row <= cursor.row), []
    found: list[tuple[Setting, Record]] = []
    for where, value in ((f"IN {EACH}", waiting), ("> ? ORDER BY p.rowid", cursor.row)):
        for row, part_id, created, session, child, folder, message, data in db.execute(
            f"{_PARTS} WHERE p.rowid {where}", (value,)
        ):
            if row > cursor.row:
                if room <= 0:
                    return found, True
                cursor.row, cursor.created = row, created
                room -= len(data or "") + len(message or "")
            if wanted(str(folder)):
                part = parsed(data)
                if _is_unfinished(part):
                    cursor.unfinished = [*cursor.unfinished[1 - _UNFINISHED :], row]
                setting = Setting(str(session), str(folder), "", moment(created), bool(child))
                found += ((setting, record) for record in _records(str(part_id), parsed(message), part))
    return found, False


def _is_unfinished(part: Json) -> bool:
    if part.get("type") == "tool":
        return mapping(part.get("state")).get("status") in ("pending", "running")
    return part.get("type") == "text" and "time" in part and "end" not in mapping(part["time"])


def _records(part_id: str, message: Json, part: Json) -> Iterator[Record]:
    if part.get("type") == "text":
        # Attached files and plugins' text are `synthetic`; `summary` is true on a compaction's.
        if not (part.get("synthetic") or part.get("ignored") or message.get("summary") is True):
            yield Said(part_id, string(part, "text"), by_person=message.get("role") == "user")
    elif part.get("type") == "tool":
        state, kind = mapping(part.get("state")), _TOOLS.get(string(part, "tool"))
        given = mapping(state.get("input"))
        if kind:
            yield Called(
                part_id, kind, patched_files(string(given, "patchText")) or [string(given, "command", "filePath")]
            )
        if state.get("status") == "error":
            yield Ended(part_id, "refused" if kind == "command" else "failed", string(state, "error"))
        elif state.get("status") == "completed":
            failed = kind == "command" and mapping(state.get("metadata")).get("exit")
            yield Ended(part_id, "failed", string(state, "output")) if failed else Ended(part_id, "passed")

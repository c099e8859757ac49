"""claude-mem's SQLite database: observations and session summaries, for all of a person's projects."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from echokeep.base.dates import parse_date
from echokeep.model.entries import Draft
from echokeep.sources.imported.notes import unusable

_TABLES = ("observations", "session_summaries")
_SUMMARY_PARTS = ("investigated", "learned", "completed", "next_steps", "notes")
# Columns came and went between its versions, so a row is read by name and any column may be absent.
Row = dict[str, Any]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = lambda data: data.decode(errors="replace")
            yield db
    except sqlite3.Error as error:
        raise unusable(path, f"cannot be read as claude-mem's database: {error}", fix="Name claude-mem.db.") from None


def _rows(path: Path) -> Iterator[tuple[str, str, Row]]:
    """Each row with its table and its project's name."""
    with _opened(path) as db:
        if not db.execute("SELECT 1 FROM pragma_table_info('observations') WHERE name = 'project'").fetchone():
            fix = "Name claude-mem.db. A backup of echokeep's own is for `echokeep restore`."
            raise unusable(path, "it is a SQLite database, but not claude-mem's", fix=fix)
        for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE name IN (?, ?)", _TABLES).fetchall():
            for row in map(dict, db.execute(f"SELECT rowid AS number, * FROM {table} ORDER BY rowid")):
                # A worktree's rows are filed under `project/worktree`.
                yield table, str(row.get("merged_into_project") or row.get("project")).partition("/")[0], row


def projects_in(path: Path) -> Counter[str]:
    """How many notes it holds under each name, which is that of a project's folder."""
    return Counter(project for _, project, _ in _rows(path))


def read_project(path: Path, name: str) -> Iterator[Draft]:
    for table, project, row in _rows(path):
        if project == name:
            draft = _observation(row) if table == "observations" else _summary(row)
            draft.role, draft.tier = "imported", "observations"
            draft.date, draft.line = parse_date(_text(row, "created_at")[:10]), row["number"]
            draft.evidence = ", ".join(_items(row, "files_modified") or _items(row, "files_edited"))
            if draft.content or _text(row, "title"):
                yield draft


def _observation(row: Row) -> Draft:
    facts = "\n".join(f"- {fact}" for fact in _items(row, "facts"))
    parts = (_text(row, "subtitle"), _text(row, "narrative"), _text(row, "text"), facts)
    content = "\n\n".join(dict.fromkeys(filter(None, parts)))
    tags = [f"type:{kind}"] if (kind := _text(row, "type")) else []
    return Draft(_line(row, "title") or f"Observation {row['number']}", content, tags=(*tags, *_items(row, "concepts")))


def _summary(row: Row) -> Draft:
    parts = (f"{key.replace('_', ' ').capitalize()}: {text}" for key in _SUMMARY_PARTS if (text := _text(row, key)))
    return Draft(f"Session: {_line(row, 'request') or row['number']}", "\n\n".join(parts), tags=("type:summary",))


def _text(row: Row, key: str) -> str:
    return str(row.get(key) or "").strip()


def _line(row: Row, key: str) -> str:
    return " ".join(_text(row, key).split())


def _items(row: Row, key: str) -> list[str]:
    """A JSON list, or the text as it stands."""
    text = _text(row, key)
    try:
        items = json.loads(text or "[]")
    except ValueError:
        return [text]
    return list(map(str, items)) if isinstance(items, list) else [text] * (items is not None)

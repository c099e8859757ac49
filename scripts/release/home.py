"""A machine's store and files as text that names no machine, and back."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from scripts.release.machine import Machine


def _names(root: Path) -> dict[str, str]:
    return {
        "@ROOT@": str(root),
        "@DASHED_ROOT@": re.sub(r"[^A-Za-z0-9]", "-", str(root)),  # in the name of Claude Code's folder
        "@QUOTED_ROOT@": quote(str(root), safe=""),  # in the URL of the team server's socket
    }


def with_placeholders(text: str, root: Path) -> str:
    for placeholder, name in _names(root).items():
        text = text.replace(name, placeholder)
    return text


def read(file: Path, root: Path) -> str:
    """A recorded file, as if it had been recorded under `root`."""
    text = file.read_text(encoding="utf-8")
    for placeholder, name in _names(root).items():
        text = text.replace(placeholder, name)
    return text


def dump_store(machine: Machine) -> Iterator[str]:
    """`iterdump` cannot do this: it reads a full-text index that keeps no content as rows of NULL."""
    with closing(sqlite3.connect(machine.home / "store.db")) as db:
        for pragma in ("auto_vacuum", "application_id", "user_version", "journal_mode"):
            yield f"PRAGMA {pragma} = {db.execute(f'PRAGMA {pragma}').fetchone()[0]};"
        yield "BEGIN;"
        kinds = {name: kind for _, name, kind, *_ in db.execute("PRAGMA main.table_list")}
        schema = db.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid").fetchall()
        tables = [(name, sql) for name, sql in schema if name in kinds]
        made_by_sqlite = {name for name, kind in kinds.items() if kind == "shadow" or name.startswith("sqlite_")}
        yield from (f"{sql};" for name, sql in tables if name not in made_by_sqlite)
        for name, _ in tables:
            if kinds[name] in ("table", "shadow") and not name.startswith("sqlite_stat"):
                if name in made_by_sqlite:
                    yield f"DELETE FROM {name};"
                columns = [f'quote("{column[1]}")' for column in db.execute(f"PRAGMA table_info({name})")]
                for row in db.execute(f"SELECT {', '.join(columns)} FROM {name}"):
                    yield f"INSERT INTO {name} VALUES ({', '.join(row)});"
        # Triggers come last, so that loading the rows fires none.
        yield from (f"{sql};" for name, sql in schema if name not in kinds)
        yield "COMMIT;"


def dump_files(machine: Machine) -> dict[str, str]:
    paths = [path for folder in ("shop", "moved", "user/.claude") for path in (machine.root / folder).rglob("*")]
    paths += [machine.home / "config.toml", machine.home / "team.url"]
    files = (path for path in sorted(paths) if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(machine.root)): path.read_text(encoding="utf-8") for path in files}


def restore_files(recording: Path, machine: Machine) -> None:
    for path, text in json.loads(read(recording / "files.json", machine.root)).items():
        machine.write(path, text)
    machine.git("init -q -b main")
    machine.git("fast-import --quiet", stdin=read(recording / "commits.txt", machine.root))
    machine.git("reset -q")


def restore_store(recording: Path, machine: Machine) -> None:
    with closing(sqlite3.connect(machine.home / "store.db")) as db:
        db.executescript(read(recording / "store.sql", machine.root))

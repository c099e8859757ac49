"""Writing the code graph."""

from typing import NamedTuple

from echokeep.features.codegraph.facts import Facts, last_part, words_of
from echokeep.features.codegraph.selection import unit_of
from echokeep.store.db import EACH, Db, each


class Crawl(NamedTuple):
    auto: bool = False
    commit_id: str | None = None
    at: str | None = None
    uncommitted: int = 0
    layout: str | None = None
    map: str = "{}"


class File(NamedTuple):
    path: str
    stamp: str
    blobs: str
    skipped: str | None


_CRAWL = ", ".join(Crawl._fields)


def get(db: Db, project_id: int) -> Crawl:
    rows = db.rows(f"SELECT {_CRAWL} FROM crawls WHERE project_id = ?", (project_id,))
    return Crawl(bool(rows[0][0]), *rows[0][1:]) if rows else Crawl()


def update(db: Db, project_id: int, **changes: object) -> None:
    values = get(db, project_id)._asdict() | changes
    query = f"INSERT OR REPLACE INTO crawls (project_id, {_CRAWL}) VALUES (?{', ?' * len(values)})"
    db.execute(query, (project_id, *values.values()))


def automatic(db: Db) -> set[int]:
    return set(db.column("SELECT project_id FROM crawls WHERE auto"))


def files(db: Db, project_id: int) -> dict[str, File]:
    rows = db.rows("SELECT path, stamp, blobs, skipped FROM code_files WHERE project_id = ?", (project_id,))
    return {row[0]: File._make(row) for row in rows}


def drop(db: Db, project_id: int, paths: list[str]) -> None:
    db.execute(f"DELETE FROM code_files WHERE project_id = ? AND path IN {EACH}", (project_id, each(paths)))


def put(db: Db, project_id: int, file: File, facts: Facts | None) -> None:
    """Store a file with its facts. With None, those that it has stay."""
    if facts is None:
        query = "UPDATE code_files SET stamp = ? WHERE project_id = ? AND path = ?"
        db.execute(query, (file.stamp, project_id, file.path))
        return
    drop(db, project_id, [file.path])
    pk = db.value(
        "INSERT INTO code_files (project_id, path, stamp, blobs, skipped, unit, runnable)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (project_id, *file, unit_of(file.path), facts.runnable),
    )
    module = file.path.rpartition("/")[2].rpartition(".")[0]
    symbols = [
        (*s, last_part(s.name), " ".join(["", *words_of(f"{module} {s.name} {s.doc}"), ""])) for s in facts.symbols
    ]
    for table, columns, rows in (
        ("code_symbols", "name, kind, line, end_line, signature, doc, bases, short, words", symbols),
        ("code_imports", "line, module, name, alias, implicit, target, member", facts.imports),
        ("code_calls", "line, caller, name, chain", facts.calls),
    ):
        # One statement for all rows: a step for each would hand the interpreter lock back and forth.
        values = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(columns.count(",") + 1))
        db.execute(f"INSERT INTO {table} (file, {columns}) SELECT ?, {values} FROM json_each(?)", (pk, each(rows)))


def imports_of(db: Db, project_id: int, paths: list[str]) -> list[tuple[int, str, str, str, str | None, str]]:
    """The id, file, module, name, target and member of these files' imports."""
    return db.rows(
        "SELECT i.id, f.path, i.module, i.name, i.target, i.member FROM code_files f"
        f" JOIN code_imports i ON i.file = f.id WHERE f.project_id = ? AND f.path IN {EACH}",
        (project_id, each(paths)),
    )


def retarget(db: Db, changes: list[tuple[str | None, str, int]]) -> None:
    db.many("UPDATE code_imports SET target = ?, member = ? WHERE id = ?", changes)


def entries_in(db: Db, project_id: int, place: str) -> list[int]:
    query = "SELECT entry FROM placements WHERE place = (SELECT id FROM places WHERE path = ? AND project_id = ?)"
    return db.column(query, (place, project_id))

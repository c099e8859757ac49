"""Reading one project's code graph."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.api.code import Definition
from echokeep.features.codegraph.facts import Call, Import, Symbol, last_part
from echokeep.store.db import EACH, Db, each


class Edge(NamedTuple):
    path: str
    line: int
    target: str


_DEFINITION = "s.name, s.kind, f.path, s.line, s.end_line, s.signature, s.doc"
_IMPORT = ", ".join(f"i.{name}" for name in Import._fields)
_FILES_SYMBOLS = "code_files f CROSS JOIN code_symbols s ON s.file = f.id WHERE f.project_id = ?"
_FILES_IMPORTS = "code_files f CROSS JOIN code_imports i ON i.file = f.id WHERE f.project_id = ?"
_IMPORTS_FILES = "code_imports i CROSS JOIN code_files f ON f.id = i.file WHERE f.project_id = ?"


class Graph:
    def __init__(self, db: Db, project_id: int) -> None:
        self._db, self._id = db, project_id

    def files_named(self, path: str) -> list[str]:
        """The file with this path, else those whose path ends so."""
        query = "SELECT path FROM code_files WHERE project_id = ?1 AND "
        return self._db.column(query + "path = ?2", (self._id, path)) or self._db.column(
            query + "substr(path, -length(?2)) = ?2 ORDER BY path", (self._id, f"/{path}")
        )

    def files_in(self, unit: str) -> list[str]:
        query = "SELECT path FROM code_files WHERE project_id = ? AND unit = ?"
        return sorted(self._db.column(query, (self._id, unit)))

    def file(self, path: str) -> tuple[str | None, str | None]:
        """A file's stamp when it was parsed, and why it was skipped."""
        rows = self._db.rows(
            "SELECT stamp, skipped FROM code_files WHERE project_id = ? AND path = ?", (self._id, path)
        )
        return rows[0] if rows else (None, None)

    def runnable(self) -> list[str]:
        return self._db.column("SELECT path FROM code_files WHERE project_id = ? AND runnable", (self._id,))

    def named(self, name: str) -> list[Definition]:
        """The symbols with this name, or whose dotted name ends in it."""
        rows = self._db.rows(
            f"SELECT {_DEFINITION} FROM code_symbols s CROSS JOIN code_files f ON f.id = s.file"
            " WHERE s.short = ? AND f.project_id = ? ORDER BY f.path, s.line",
            (last_part(name), self._id),
        )
        return [Definition(*row) for row in rows if f".{row[0]}".endswith(f".{name}")]

    def containing(self, text: str) -> list[Definition]:
        rows = self._db.rows(
            f"SELECT {_DEFINITION} FROM {_FILES_SYMBOLS} AND instr(lower(s.name), lower(?))", (self._id, text)
        )
        return [Definition(*row) for row in rows]

    def symbol_count(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {_FILES_SYMBOLS}", (self._id,)))

    def with_word(self, start: str) -> list[int]:
        """The symbols with a word in their name or doc that starts so."""
        return self._db.column(f"SELECT s.id FROM {_FILES_SYMBOLS} AND instr(s.words, ?)", (self._id, f" {start}"))

    def definitions(self, ids: Iterable[int]) -> dict[int, Definition]:
        query = (
            f"SELECT s.id, {_DEFINITION} FROM code_symbols s JOIN code_files f ON f.id = s.file WHERE s.id IN {EACH}"
        )
        return {pk: Definition(*row) for pk, *row in self._db.rows(query, (each(ids),))}

    def symbols_in(self, unit: str) -> list[tuple[str, Symbol]]:
        columns = ", ".join(f"s.{name}" for name in Symbol._fields)
        rows = self._db.rows(f"SELECT f.path, {columns} FROM {_FILES_SYMBOLS} AND f.unit = ?", (self._id, unit))
        return [(path, Symbol(*row)) for path, *row in rows]

    def imports_in(self, path: str) -> list[Import]:
        rows = self._db.rows(f"SELECT {_IMPORT} FROM {_FILES_IMPORTS} AND f.path = ? ORDER BY i.line", (self._id, path))
        return list(map(Import._make, rows))

    def imports_from(self, unit: str) -> list[tuple[str, Import]]:
        rows = self._db.rows(f"SELECT f.path, {_IMPORT} FROM {_IMPORTS_FILES} AND i.target = ?", (self._id, unit))
        return [(path, Import(*row)) for path, *row in rows]

    def importers(self, units: Iterable[str]) -> list[Edge]:
        rows = self._db.rows(
            f"SELECT f.path, min(i.line), i.target FROM {_IMPORTS_FILES} AND i.target IN {EACH} AND i.target != f.path"
            " GROUP BY 1, 3 ORDER BY 1, 3",
            (self._id, each(units)),
        )
        return list(map(Edge._make, rows))

    def importer_counts(self) -> dict[str, int]:
        query = f"SELECT i.target, count(DISTINCT f.id) FROM {_FILES_IMPORTS} AND i.target != f.path GROUP BY 1"
        return dict(self._db.rows(query, (self._id,)))

    def calls_named(self, names: Sequence[str]) -> list[tuple[str, Call]]:
        rows = self._db.rows(
            "SELECT f.path, c.line, c.caller, c.name, c.chain FROM code_calls c"
            " CROSS JOIN code_files f ON f.id = c.file"
            f" WHERE c.name IN {EACH} AND f.project_id = ? ORDER BY f.path, c.line",
            (each(names), self._id),
        )
        return [(path, Call(*row)) for path, *row in rows]

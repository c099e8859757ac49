"""Export and import of the other tables that hold what no file does. Their columns are read from the store."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from echokeep.store.db import EACH, Db, each
from echokeep.store.table_rules import Rows, Table


def carried(tables: Iterable[Table]) -> dict[str, Rows]:
    """The tables that are exported column by column, in order."""
    return {table.name: table.export for table in tables if isinstance(table.export, Rows)}


_KINDS: dict[str, type | tuple[type, ...]] = {"INTEGER": int, "BOOLEAN": int, "FLOAT": (int, float)}


class Column(NamedTuple):
    type: str
    required: bool


def columns(db: Db, table: str) -> dict[str, Column]:
    rows = db.rows('SELECT name, type, "notnull" FROM pragma_table_info(?)', (table,))
    return {name: Column(kind, bool(required)) for name, kind, required in rows}


def exported(db: Db, table: str, rule: Rows, project_ids: Iterable[int]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's project, and its values: an entry by its id, and bytes in hexadecimal."""
    names, parent = columns(db, table), rule.parent
    if not names:
        return
    owner = "t.project_id" if "project_id" in names else "e.project_id" if "entry" in names else "p.project_id"
    joins = " JOIN entries e ON e.pk = t.entry" if "entry" in names else ""
    joins += f" LEFT JOIN {parent[1]} p ON p.id = t.{parent[0]}" if parent else ""
    wanted = [name for name in names if name != "project_id"]
    selected = ", ".join("e.id" if name == "entry" else f't."{name}"' for name in wanted)
    query = f"SELECT {owner}, {selected} FROM {table} t{joins} WHERE {owner} IN {EACH}"
    for project_id, *values in db.raw.execute(query, (each(project_ids),)):
        yield project_id, {name: v.hex() if isinstance(v, bytes) else v for name, v in zip(wanted, values, strict=True)}


def parsed(known: Mapping[str, Column], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as their table takes them. Raises ValueError, naming the column."""
    result = dict(values)
    if odd := values.keys() ^ (known.keys() - {"project_id"}):
        raise ValueError(f"`{min(odd)}` is {'missing' if min(odd) in known else 'no column of this table'}")
    for name, value in values.items():
        if value is None and not known[name].required:
            continue
        if not isinstance(value, str if name == "entry" else _KINDS.get(known[name].type, str)):
            raise ValueError(f"`{name}` is not of the type {known[name].type}")
        if known[name].type == "BLOB":
            result[name] = bytes.fromhex(str(value))
        elif name == "day":
            result[name] = date.fromisoformat(str(value)).isoformat()
    return result


def twins(db: Db, table: str, rule: Rows, values: Mapping[str, Any]) -> list[int]:
    """The ids of the rows that are known by the same values."""
    names = ("project_id", *rule.known_by)
    same = " AND ".join(f'"{name}" IS ?' for name in names)
    return db.column(f"SELECT id FROM {table} WHERE {same} ORDER BY id", [values[name] for name in names])


def insert(db: Db, table: str, rule: Rows, values: dict[str, Any]) -> int | None:
    """Add the row unless its key is taken. Its `id` stays if that is free; the one it has now is returned."""
    if rule.known_by and db.value(f"SELECT 1 FROM {table} WHERE id = ?", (values["id"],)):
        values = values | {"id": None}
    names = ", ".join(f'"{name}"' for name in values)
    query = f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({', '.join('?' * len(values))})"
    return db.execute(query, list(values.values())).lastrowid

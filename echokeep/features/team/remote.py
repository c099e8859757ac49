"""Reading and writing a project's records on the server."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import structlog
from pydantic import ValidationError

from echokeep.base.errors import EchokeepError
from echokeep.features.team.records import MODELS, AnyRecord, RecordKind, Row
from echokeep.features.team.server import Connection

log = structlog.get_logger()

_ROWS = "SELECT r.kind, r.key, r.seq, r.born, r.body::text FROM echokeep.records r"


class Head(NamedTuple):
    id: str
    seq: int


def not_granted(name: str) -> EchokeepError:
    return EchokeepError(
        "TEAM_NOT_GRANTED",
        f"the server has no project `{name}` that your role is granted",
        fix=f"Have the role that set up the server run `echokeep team grant YOUR_ROLE --name '{name}'`.",
    )


def heads(sql: Connection, names: Sequence[str]) -> dict[str, Head]:
    """The latest number of each of these projects that the role can see."""
    rows = sql.execute(
        "SELECT name, id::text, coalesce((SELECT seq FROM echokeep.records WHERE project = p.id"
        " ORDER BY seq DESC LIMIT 1), 0) FROM echokeep.projects p WHERE name = ANY(%s)",
        (list(names),),
    )
    return {name: Head(project, seq) for name, project, seq in rows}


def lock(sql: Connection, project: str, name: str) -> None:
    """Wait for the project's other writers, and keep them out until this transaction ends."""
    if not sql.execute("SELECT FROM echokeep.projects WHERE id = %s FOR NO KEY UPDATE", (project,)).rowcount:
        raise not_granted(name)


def _row(values: tuple[Any, ...]) -> Row:
    kind, key, seq, born, body = values
    try:
        return Row(kind, key, seq, born, MODELS[kind].model_validate_json(body))
    except ValidationError as error:
        log.warning("team.record_skipped", kind=kind, key=key, error=error.errors()[0]["type"])
        return Row(kind, key, seq, born, None)


def after(sql: Connection, project: str, cursor: int, *, limit: int) -> list[Row]:
    # Statistics lag behind a first push, and by them sorting the whole project for each page looks cheap.
    sql.execute("SET LOCAL enable_sort = off")
    query = f"{_ROWS} WHERE project = %s AND seq > %s ORDER BY seq LIMIT %s"
    return list(map(_row, sql.execute(query, (project, cursor, limit))))


def by_key(sql: Connection, project: str, kind: RecordKind, keys: Iterable[str]) -> dict[str, Row]:
    if not (wanted := list(keys)):
        return {}
    # Looked up one by one, whatever the statistics say.
    query = (
        "SELECT found.* FROM json_array_elements_text(%s::json) AS wanted(key),"
        f" LATERAL ({_ROWS} WHERE r.project = %s AND r.kind = %s AND r.key = wanted.key LIMIT 1) found"
    )
    return {row.key: row for row in map(_row, sql.execute(query, (json.dumps(wanted), project, kind)))}


def write(sql: Connection, project: str, kind: RecordKind, records: Mapping[str, AnyRecord]) -> dict[str, Row]:
    if not records:
        return {}
    pairs = (f"[{json.dumps(key)},{record.model_dump_json(exclude_defaults=True)}]" for key, record in records.items())
    rows = sql.execute(
        "INSERT INTO echokeep.records (project, kind, key, body)"
        " SELECT %s, %s, pair->>0, pair->1 FROM jsonb_array_elements(%s::jsonb) AS pair"
        " ON CONFLICT (project, kind, key) DO UPDATE SET body = excluded.body RETURNING key, seq, born",
        (project, kind, f"[{','.join(pairs)}]"),
    )
    return {key: Row(kind, key, seq, born, records[key]) for key, seq, born in rows}


def successions(sql: Connection, project: str) -> defaultdict[str, set[str]]:
    """The entries that each entry is linked to as their successor."""
    older = defaultdict(set)
    for source, target in sql.execute(
        "SELECT body->>'source', body->>'target' FROM echokeep.records"
        " WHERE project = %s AND kind = 'link' AND body->>'kind' = 'supersedes' AND body->>'present' = 'true'",
        (project,),
    ):
        older[source].add(target)
    return older

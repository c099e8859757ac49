"""Writing and deleting sessions and their events. A trigger takes a deleted event out of the keyword index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from echokeep.api.history import Client, EventKind, Outcome, Speaker
from echokeep.model.terms import indexed
from echokeep.store.db import EACH, Db, each

_COLUMNS = "key, at, branch, speaker, kind, text, outcome, error, cause, forgotten, id"
_PAGE = 2000


@dataclass(slots=True)
class NewEvent:
    key: int
    at: str
    branch: str | None
    speaker: Speaker
    kind: EventKind = "tool"
    text: str = ""
    outcome: Outcome | None = None
    error: str = ""
    cause: str | None = None
    forgotten: bool = False
    id: int | None = None  # once it is stored


def session_pk(db: Db, client: Client, name: str) -> int | None:
    pk: int | None = db.value("SELECT id FROM history_sessions WHERE name = ? AND client = ?", (name, client))
    return pk


def add_session(db: Db, project_id: int, client: Client, name: str, folder: str) -> int:
    """`put` gives it its times."""
    query = (
        "INSERT INTO history_sessions (project_id, client, name, folder, started_at, ended_at)"
        " VALUES (?, ?, ?, ?, '9', '') RETURNING id"
    )
    return int(db.value(query, (project_id, client, name, folder)))


def by_key(db: Db, session: int, keys: Iterable[int]) -> dict[int, NewEvent]:
    rows = db.rows(f"SELECT {_COLUMNS} FROM history_events WHERE session = ? AND key IN {EACH}", (session, each(keys)))
    return {row[0]: NewEvent(*row) for row in rows}


def put(db: Db, session: int, events: list[NewEvent]) -> None:
    last = db.value("SELECT max(id) FROM history_events") or 0
    delete(db, [event.id for event in events if event.id])
    for pk, event in enumerate((event for event in events if not event.id), last + 1):
        event.id = pk
    db.insert(
        f"history_events (session, {_COLUMNS})",
        (
            (session, e.key, e.at, e.branch, e.speaker, e.kind, e.text, e.outcome, e.error, e.cause, e.forgotten, e.id)
            for e in events
        ),
    )
    db.many(
        "INSERT INTO keywords_history (rowid, words) VALUES (?, ?)",
        sorted((event.id, indexed(words_of(event.text, event.error, event.cause))) for event in events),
    )
    latest = max(events, key=lambda event: event.at)
    db.execute(
        "UPDATE history_sessions SET branch = iif(?2 >= ended_at, coalesce(?3, branch), branch),"
        " started_at = min(started_at, ?1), ended_at = max(ended_at, ?2) WHERE id = ?4",
        (min(event.at for event in events), latest.at, latest.branch, session),
    )


def words_of(text: str, error: str, cause: str | None) -> str:
    """What a search sees of an event."""
    return "\n".join(filter(None, (text, error, cause if cause and cause not in error else "")))


def delete(db: Db, pks: list[int]) -> None:
    if pks:
        db.execute(f"DELETE FROM history_events WHERE id IN {EACH}", (each(pks),))


def every(db: Db) -> Iterator[tuple[int, NewEvent]]:
    """Each event with its session. They may be written back meanwhile."""
    after = 0
    while page := db.rows(
        f"SELECT session, {_COLUMNS} FROM history_events WHERE id > ? ORDER BY id LIMIT {_PAGE}", (after,)
    ):
        after = page[-1][-1]
        yield from ((session, NewEvent(*row)) for session, *row in page)


def until(db: Db, moment: str, project_id: int | None = None) -> list[int]:
    """The events from before this moment, in one project or in all."""
    return db.column(
        "SELECT e.id FROM history_sessions s JOIN history_events e ON e.session = s.id"
        " WHERE s.started_at < ?1 AND e.at < ?1 AND (?2 IS NULL OR s.project_id = ?2)",
        (moment, project_id),
    )


def drop_empty_sessions(db: Db) -> None:
    db.execute("DELETE FROM history_sessions AS s WHERE NOT EXISTS (SELECT 1 FROM history_events WHERE session = s.id)")


def forgotten_keys(db: Db) -> list[int]:
    return db.column("SELECT key FROM history_events WHERE forgotten")


def still_whole(db: Db, keys: list[int]) -> list[int]:
    """The events with these keys that nothing was taken out of."""
    return db.column(f"SELECT id FROM history_events WHERE NOT forgotten AND key IN {EACH}", (each(keys),))


def optimize(db: Db) -> None:
    """This is what takes deleted words out of the index."""
    db.execute("INSERT INTO keywords_history (keywords_history) VALUES ('optimize')")

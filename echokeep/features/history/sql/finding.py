"""Reading sessions and events. Every query names its project, or a session that was found in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from echokeep.api.history import Client, Event, EventKind, Outcome, Speaker
from echokeep.store.db import Db


class Session(NamedTuple):
    pk: int
    client: Client
    name: str
    folder: str
    branch: str | None
    started_at: str
    ended_at: str


class Filter(NamedTuple):
    project_id: int
    since: str | None
    until: str | None
    file: str | None
    branch: str | None
    client: Client | None


class Hit(NamedTuple):
    id: int
    at: str
    branch: str | None
    speaker: Speaker
    kind: EventKind
    text: str
    outcome: Outcome | None
    error: str
    cause: str | None
    client: Client
    session: str
    folder: str


_SESSIONS = "SELECT id, client, name, folder, branch, started_at, ended_at FROM history_sessions WHERE project_id = ?"
_EVENTS = "SELECT id, at, speaker, kind, text, outcome, error FROM history_events WHERE session = ?"
_HITS = (
    "SELECT e.id, e.at, e.branch, e.speaker, e.kind, e.text, e.outcome, e.error, e.cause, s.client, s.name, s.folder"
)
_WENT_THROUGH = "coalesce(outcome, 'passed') = 'passed'"
# An event holds its paths one on a line. The wanted one is the end of a path, or a folder in it.
_PATHS = "'/' || replace(text, char(10), '//') || '/'"
_PASSES = (
    "s.project_id = :project_id AND (:client IS NULL OR s.client = :client) AND (:branch IS NULL OR e.branch = :branch)"
    " AND (:since IS NULL OR e.at >= :since) AND (:until IS NULL OR substr(e.at, 1, 10) <= :until)"
    " AND (:file IS NULL OR s.id IN (SELECT session FROM history_events"
    f" WHERE kind IN ('edit', 'read') AND instr({_PATHS}, '/' || :file || '/')))"
)


def matching(db: Db, which: Filter, phrases: Sequence[str], *, at_least: int) -> Iterator[Hit]:
    """Those with the most of the phrases first, then the best by BM25, in which a message counts double."""
    named = {f"phrase{number}": phrase for number, phrase in enumerate(phrases)}
    each_phrase = " UNION ALL ".join(
        f"SELECT rowid AS id, rank AS score FROM keywords_history WHERE keywords_history MATCH :{name}"
        for name in named
    )
    query = (
        f"{_HITS} FROM (SELECT id, count(*) AS phrases, sum(score) AS score FROM ({each_phrase}) GROUP BY id) m"
        " CROSS JOIN history_events e ON e.id = m.id CROSS JOIN history_sessions s ON s.id = e.session"
        f" WHERE m.phrases >= :at_least AND {_PASSES}"
        " ORDER BY m.phrases DESC, m.score * iif(e.kind = 'message', 2, 1), e.at DESC"
    )
    return map(Hit._make, db.raw.execute(query, which._asdict() | named | {"at_least": at_least}))


def latest(db: Db, which: Filter) -> Iterator[Hit]:
    """What people said or, given a file, what was done to it."""
    wanted = (
        f"e.kind IN ('edit', 'read') AND instr({_PATHS}, '/' || :file || '/')" if which.file else "speaker = 'person'"
    )
    query = f"{_HITS} FROM history_sessions s JOIN history_events e ON e.session = s.id WHERE {wanted} AND {_PASSES}"
    return map(Hit._make, db.raw.execute(f"{query} ORDER BY e.at DESC", which._asdict()))


def sessions(db: Db, project_id: int, *, limit: int, offset: int) -> list[Session]:
    query = f"{_SESSIONS} ORDER BY ended_at DESC LIMIT ? OFFSET ?"
    return list(map(Session._make, db.rows(query, (project_id, limit, offset))))


def sessions_starting(db: Db, project_id: int, prefix: str) -> list[Session]:
    query = f"{_SESSIONS} AND substr(name, 1, length(?2)) = ?2 ORDER BY name"
    return list(map(Session._make, db.rows(query, (project_id, prefix))))


def last_session(db: Db, project_id: int, branch: str | None, *, other_than: str) -> Session | None:
    query = f"{_SESSIONS} AND branch IS ? AND name != ? ORDER BY ended_at DESC LIMIT 1"
    return next(map(Session._make, db.rows(query, (project_id, branch, other_than))), None)


def totals(db: Db, project_id: int) -> tuple[int, int, str | None, str | None]:
    """Sessions, events, and the first and the last time."""
    query = (
        "SELECT count(*), total((SELECT count(*) FROM history_events WHERE session = s.id)), min(started_at),"
        " max(ended_at) FROM history_sessions s WHERE project_id = ?"
    )
    count, events, first, last = db.rows(query, (project_id,))[0]
    return count, int(events), first, last


def event_ids(db: Db, session: int) -> list[int]:
    return db.column("SELECT id FROM history_events WHERE session = ? ORDER BY at, id", (session,))


def events(db: Db, session: int, *, limit: int, offset: int) -> list[Event]:
    return [Event(*row) for row in db.rows(f"{_EVENTS} ORDER BY at, id LIMIT ? OFFSET ?", (session, limit, offset))]


def message(db: Db, session: int, speaker: Speaker, *, last: bool) -> Event | None:
    order = "at DESC, id DESC" if last else "at, id"
    rows = db.rows(f"{_EVENTS} AND kind = 'message' AND speaker = ? ORDER BY {order} LIMIT 1", (session, speaker))
    return Event(*rows[0]) if rows else None


def edited_files(db: Db, session: int) -> list[str]:
    """The latest first."""
    query = f"SELECT text FROM history_events WHERE session = ? AND kind = 'edit' AND {_WENT_THROUGH} ORDER BY at DESC"
    return list(dict.fromkeys(path for paths in db.column(query, (session,)) for path in paths.splitlines()))


class Action(NamedTuple):
    id: int
    kind: EventKind
    text: str
    outcome: Outcome | None
    error: str
    cause: str | None


def actions(db: Db, session: int) -> list[Action]:
    """Its commands and edits, in order."""
    query = (
        "SELECT id, kind, text, outcome, error, cause FROM history_events"
        " WHERE session = ? AND kind IN ('command', 'edit') ORDER BY at, id"
    )
    return list(map(Action._make, db.rows(query, (session,))))


class Failure(NamedTuple):
    id: int
    session: int
    key: int
    command: str
    cause: str


def failures(db: Db, project_id: int) -> list[Failure]:
    """Those with a cause, oldest first."""
    query = (
        "SELECT e.id, session, key, text, cause FROM history_events e CROSS JOIN history_sessions s ON s.id = session"
        " WHERE cause IS NOT NULL AND project_id = ? ORDER BY at, e.id"
    )
    return list(map(Failure._make, db.rows(query, (project_id,))))


def short_messages(db: Db, project_id: int, *, characters: int, limit: int) -> list[str]:
    """What people said lately in few words, the latest first. Nothing while history is off."""
    query = (
        "SELECT text FROM history_projects p JOIN history_sessions s USING (project_id)"
        " JOIN history_events e ON e.session = s.id WHERE p.project_id = ? AND p.enabled AND speaker = 'person'"
        " AND length(text) <= ? GROUP BY text ORDER BY max(at) DESC LIMIT ?"
    )
    return db.column(query, (project_id, characters, limit))

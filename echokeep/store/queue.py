"""The observation queue: enqueue, claim with a lease, confirm, retry with backoff, dead-letter."""

from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, update

from echokeep.api.queue import Hint as Hint
from echokeep.api.queue import Observation as Observation
from echokeep.api.queue import ObservationState
from echokeep.model.propose import clean
from echokeep.model.settings.daemon import Queue as QueueSettings
from echokeep.store.db import EACH, Db, Store, each
from echokeep.store.tables.daemon import ObservationRow as Row


class ClaimLost(Exception):
    """The lease ran out and the observation went back to the queue."""


def _in(*states: ObservationState) -> ColumnElement[bool]:
    return col(Row.state).in_(states)


_COLUMNS = "id, kind, path, project_id, settled, state, attempts, not_before, error"
_ENQUEUE = (
    "INSERT INTO observations (kind, path, project_id, settled, state, attempts, not_before, error)"
    " VALUES (:kind, :path, :project_id, :settled, 'pending', :attempts, :not_before, :error)"
    " ON CONFLICT (kind, path, settled) WHERE state = 'pending' DO UPDATE SET project_id = excluded.project_id,"
    " not_before = min(not_before, excluded.not_before), attempts = max(attempts, excluded.attempts)"
)
# Pending, and of a path that nobody is handling.
_FREE = (
    "state = 'pending' AND NOT EXISTS (SELECT 1 FROM observations c INDEXED BY observations_by_path"
    " WHERE c.path = o.path AND c.state = 'claimed')"
)


def _observation(row: Sequence[Any]) -> Observation:
    pk, kind, path, project_id, settled, *rest = row
    return Observation(pk, kind, path, project_id, bool(settled), *rest)


def enqueue(store: Store, hints: Iterable[Hint], *, due: float, settled: bool = False) -> None:
    """Add a pending observation for each hint that has none.

    A claimed observation does not count: its handler may have read the file already.
    """
    shared = {"settled": settled, "attempts": 0, "not_before": due, "error": None}
    if rows := [hint._asdict() | shared for hint in hints]:
        with store.write(durable=False) as db:
            db.many(_ENQUEUE, rows)
            db.after_commit(store.queue_changed.set)


def postpone(db: Db, hint: Hint, until: float) -> None:
    """`enqueue` keeps the earlier of two times; waiting for quiet needs the later."""
    same = (col(Row.kind) == hint.kind, col(Row.path) == hint.path)
    db.run(update(Row).where(*same, _in("pending")).values(not_before=until))


def due(
    db: Db, settings: QueueSettings, *, now: float, without: Collection[str] = ()
) -> Generator[Observation, None, None]:
    """Those that can be claimed, longest due first. Until it is closed, the connection keeps its snapshot."""
    query = (
        f"SELECT {_COLUMNS} FROM observations o WHERE not_before {{}} ? AND kind NOT IN {EACH} AND {_FREE}"
        " ORDER BY not_before, id"
    )
    # A wait beyond the longest backoff means that the clock was set back.
    for side, edge in (("<=", now), (">", now + settings.revive_seconds + 60)):
        with closing(db.raw.execute(query.format(side), (edge, each(without)))) as rows:
            yield from map(_observation, rows)


def newest(db: Db) -> int:
    return int(db.value("SELECT max(id) FROM observations") or 0)


def newcomers(db: Db, after: int, *, fewer_than: int, without: Collection[str]) -> list[Observation]:
    """Pending observations with a later id, of the projects that have only a few of those."""
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM (SELECT *, count(*) OVER (PARTITION BY project_id) AS its FROM observations o"
        f" NOT INDEXED WHERE id > ? AND kind NOT IN {EACH} AND {_FREE}) WHERE its < ? ORDER BY not_before, id",
        (after, each(without), fewer_than),
    )
    return list(map(_observation, rows))


def claim(
    store: Store, settings: QueueSettings, *, now: float, only: int | None = None, last: Collection[str] = ()
) -> Observation | None:
    """Take the observation that has been due longest, or else the one with the id `only`. Kinds in `last` go last."""
    with store.write(durable=False) as db:
        if only is None:
            first = next(due(db, settings, now=now, without=last), None) or next(due(db, settings, now=now), None)
            only = first.id if first else 0
        return next(iter(claim_these(store, settings, [only], now=now)), None)


def claim_these(store: Store, settings: QueueSettings, ids: list[int], *, now: float) -> list[Observation]:
    """Take those that are still pending, due or not, and return them in the order given. Their paths must differ."""
    with store.write(durable=False) as db:
        rows = db.rows(
            "UPDATE observations SET state = 'claimed', not_before = ? WHERE id IN"
            f" (SELECT id FROM observations o NOT INDEXED WHERE id IN {EACH} AND {_FREE}) RETURNING {_COLUMNS}",
            (now + settings.lease_seconds, each(ids)),
        )
    claimed = {row[0]: _observation(row) for row in rows}
    return [claimed[pk] for pk in ids if pk in claimed]


def still_claimed(db: Db, ids: list[int]) -> set[int]:
    return set(db.column(f"SELECT id FROM observations WHERE id IN {EACH} AND +state = 'claimed'", (each(ids),)))


def _release(db: Db, observation: Observation, state: str, attempts: int, error: str | None, now: float) -> None:
    """End the claim. Earlier dead letters of its file go."""
    db.execute(
        "DELETE FROM observations WHERE path = ? AND +kind = ? AND +state = 'dead'",
        (observation.path, observation.kind),
    )
    if not db.execute(
        "UPDATE observations SET state = ?, attempts = ?, error = ?, not_before = ? WHERE id = ? AND state = 'claimed'",
        (state, attempts, error, now, observation.id),
    ).rowcount:
        raise ClaimLost


def confirm(db: Db, observation: Observation, *, now: float) -> None:
    """Call in the transaction that holds the handler's changes."""
    _release(db, observation, "confirmed", observation.attempts, None, now)


def trim_confirmed(db: Db, settings: QueueSettings) -> None:
    db.execute(
        "DELETE FROM observations WHERE id IN (SELECT id FROM observations WHERE state = 'confirmed'"
        " ORDER BY not_before DESC, id DESC LIMIT -1 OFFSET ?)",
        (settings.keep_confirmed,),
    )


def fail(store: Store, observation: Observation, error: str, settings: QueueSettings, *, now: float) -> bool:
    """Put a claimed observation back with backoff. True if it was dead-lettered instead."""
    attempts, error = observation.attempts + 1, clean(error)
    with store.write() as db:
        if attempts >= settings.attempts:
            _release(db, observation, "dead", attempts, error, now)
            return True
        wait = min(settings.backoff_seconds * 2 ** (attempts - 1), settings.revive_seconds)
        _requeue(
            store,
            db,
            col(Row.id) == observation.id,
            _in("claimed"),
            attempts=attempts,
            not_before=now + wait,
            error=error,
        )
    return False


def _requeue(store: Store, db: Db, *which: ColumnElement[bool], **values: object) -> int:
    """Make rows pending again, each merged into the pending row for its path if there is one."""
    rows = db.run(delete(Row).where(*which).returning(Row)).all()
    if rows:
        db.many(_ENQUEUE, [row._asdict() | values for row in rows])
        db.after_commit(store.queue_changed.set)
    return len(rows)


def recover(store: Store, *, now: float, everything: bool = False) -> int:
    """Return stale claims to the queue. A process that has just taken the write lock recovers every claim."""
    stale = () if everything else (col(Row.not_before) <= now,)
    with store.write() as db:
        return _requeue(store, db, _in("claimed"), *stale, not_before=now)


def revive(store: Store, ids: list[int], *, now: float) -> int:
    """Give dead observations a fresh set of attempts."""
    with store.write() as db:
        return _requeue(store, db, _in("dead"), col(Row.id).in_(ids), attempts=0, not_before=now)


def drop_project(db: Db, project_id: int) -> None:
    db.run(delete(Row).where(col(Row.project_id) == project_id))


def observations(db: Db, *states: ObservationState) -> list[Observation]:
    rows = db.rows(f"SELECT {_COLUMNS} FROM observations WHERE state IN {EACH} ORDER BY id", (each(states),))
    return list(map(_observation, rows))


def failing(db: Db, project_id: int) -> set[Hint]:
    """The project's files that wait in backoff, or are dead letters."""
    rows = db.rows(
        "SELECT kind, path, project_id FROM observations WHERE attempts AND project_id = ?"
        " AND +state IN ('pending', 'dead')",
        (project_id,),
    )
    return set(map(Hint._make, rows))


def counts(db: Db) -> dict[str, int]:
    found = dict(db.rows("SELECT state, count(*) FROM observations GROUP BY state"))
    return {state: found.get(state, 0) for state in ("pending", "claimed", "dead")}


def backlog(db: Db, project_ids: Iterable[int], *, without: Collection[str] = ()) -> int:
    """Changes in these projects that are not indexed yet."""
    wanted = set(project_ids)
    waiting = db.rows("SELECT project_id, kind FROM observations WHERE state IN ('pending', 'claimed')")
    return sum(project_id in wanted and kind not in without for project_id, kind in waiting)


def next_due(db: Db) -> float | None:
    first: float | None = db.value(f"SELECT not_before FROM observations o WHERE {_FREE} ORDER BY not_before LIMIT 1")
    return first

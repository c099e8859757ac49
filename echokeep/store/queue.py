"""The observation queue: enqueue, claim with a lease, confirm, retry with backoff, dead-letter."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import ColumnElement
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col, delete, func, or_, select, text, update

from echokeep.api.queue import Hint as Hint
from echokeep.api.queue import Observation as Observation
from echokeep.api.queue import ObservationState
from echokeep.model.propose import clean
from echokeep.model.settings.daemon import Queue as QueueSettings
from echokeep.store.db import Db, Store
from echokeep.store.tables.daemon import ObservationRow as Row


class ClaimLost(Exception):
    """The lease ran out and the observation went back to the queue."""


def _in(*states: ObservationState) -> ColumnElement[bool]:
    return col(Row.state).in_(states)


_NEW = insert(Row)
_ENQUEUE = _NEW.on_conflict_do_update(
    index_elements=["kind", "path", "settled"],
    index_where=text("state = 'pending'"),
    set_={
        "not_before": func.min(col(Row.not_before), _NEW.excluded.not_before),
        "attempts": func.max(col(Row.attempts), _NEW.excluded.attempts),
        "project_id": _NEW.excluded.project_id,
    },
)


def enqueue(store: Store, hints: Iterable[Hint], *, due: float, settled: bool = False) -> None:
    """Add a pending observation for each hint that has none.

    A claimed observation does not count: its handler may have read the file already.
    """
    shared = {"settled": settled, "state": "pending", "attempts": 0, "not_before": due}
    if rows := [hint._asdict() | shared for hint in hints]:
        with store.write(durable=False) as db:
            db.run(_ENQUEUE, rows)
            db.after_commit(store.queue_changed.set)


def postpone(db: Db, hint: Hint, until: float) -> None:
    """`enqueue` keeps the earlier of two times; waiting for quiet needs the later."""
    same = (col(Row.kind) == hint.kind, col(Row.path) == hint.path)
    db.run(update(Row).where(*same, _in("pending")).values(not_before=until))


def claim(
    store: Store, settings: QueueSettings, *, now: float, only: int | None = None, last: Collection[str] = ()
) -> Observation | None:
    """Take the observation that has been due longest, or else the one with the id `only`. Kinds in `last` go last."""
    # A wait beyond the longest backoff means that the clock was set back.
    due = or_(col(Row.not_before) <= now, col(Row.not_before) > now + settings.revive_seconds + 60)
    query = select(Row.id).where(_in("pending"), due if only is None else col(Row.id) == only)
    busy = select(Row.path).where(_in("claimed")).correlate(None)
    order = (col(Row.kind).in_(last), col(Row.not_before), col(Row.id))
    first = query.where(col(Row.path).not_in(busy)).order_by(*order).limit(1)
    with store.write(durable=False) as db:
        row = db.run(
            update(Row)
            .where(col(Row.id) == first.correlate(None).scalar_subquery())
            .values(state="claimed", not_before=now + settings.lease_seconds)
            .returning(Row)
        ).all()
    return Observation(**row[0]._asdict()) if row else None


def _release(db: Db, observation: Observation, **values: object) -> None:
    mine = (col(Row.id) == observation.id, _in("claimed"))
    if not db.run(update(Row).where(*mine).values(**values)).rowcount:
        raise ClaimLost


def _drop_dead(db: Db, observation: Observation) -> None:
    same = (col(Row.path) == observation.path, col(Row.kind) == observation.kind)
    db.run(delete(Row).where(*same, _in("dead")))


def confirm(db: Db, observation: Observation, settings: QueueSettings, *, now: float) -> None:
    """Call in the transaction that holds the handler's changes."""
    _release(db, observation, state="confirmed", not_before=now, error=None)
    _drop_dead(db, observation)
    db.run(delete(Row).where(_in("confirmed"), col(Row.id) <= observation.id - settings.keep_confirmed))


def fail(store: Store, observation: Observation, error: str, settings: QueueSettings, *, now: float) -> bool:
    """Put a claimed observation back with backoff. True if it was dead-lettered instead."""
    attempts, error = observation.attempts + 1, clean(error)
    with store.write() as db:
        if attempts >= settings.attempts:
            _drop_dead(db, observation)
            _release(db, observation, state="dead", attempts=attempts, not_before=now, error=error)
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
        db.run(_ENQUEUE, [row._asdict() | {"id": None, "state": "pending"} | values for row in rows])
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
    rows = db.execute(
        "SELECT id, kind, path, project_id, settled, state, attempts, not_before, error FROM observations"
        f" WHERE state IN ({', '.join('?' * len(states))}) ORDER BY id",
        states,
    )
    return [replace(Observation(*row), settled=bool(row["settled"])) for row in rows]


def counts(db: Db) -> dict[str, int]:
    found = dict(db.rows("SELECT state, count(*) FROM observations GROUP BY state"))
    return {state: found.get(state, 0) for state in ("pending", "claimed", "dead")}


def backlog(db: Db, project_ids: Iterable[int], *, without: Collection[str] = ()) -> int:
    """Changes in these projects that are not indexed yet."""
    wanted = set(project_ids)
    waiting = db.rows("SELECT project_id, kind FROM observations WHERE state IN ('pending', 'claimed')")
    return sum(project_id in wanted and kind not in without for project_id, kind in waiting)


def next_unread(db: Db, kind: str) -> Hint | None:
    """The first in line of the files that have never been handled."""
    rows = db.rows(
        "SELECT kind, path, project_id FROM observations o WHERE state = 'pending' AND kind = ?"
        " AND NOT EXISTS (SELECT 1 FROM files f WHERE f.kind = o.kind AND f.path = o.path)"
        " ORDER BY not_before, id LIMIT 1",
        (kind,),
    )
    return Hint(*rows[0]) if rows else None


def next_due(db: Db) -> float | None:
    due: float | None = db.value(
        "SELECT min(not_before) FROM observations WHERE state = 'pending'"
        " AND path NOT IN (SELECT path FROM observations WHERE state = 'claimed')"
    )
    return due

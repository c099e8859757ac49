"""Writing and reading the record."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.api.deliveries import Delivered, Delivery, DeliveryCounts, Feedback, Session
from echokeep.store.db import EACH, Db, each


class Answer(NamedTuple):
    project_id: int
    at: str
    session: str
    subagent: str
    client: str
    event: str
    moment: str
    stopped: bool


class Item(NamedTuple):
    entry: int
    trigger: str
    stated: bool
    why: str


def record(db: Db, answer: Answer, items: Iterable[Item]) -> None:
    insert = f"INSERT INTO deliveries ({', '.join(Answer._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
    delivery = db.value(insert, answer)
    # The entry may have been forgotten since it was read.
    db.many(
        'INSERT INTO delivered (delivery, entry, "trigger", stated, why)'
        " SELECT ?1, pk, ?3, ?4, ?5 FROM entries WHERE pk = ?2",
        [(delivery, *item) for item in items],
    )


_JOINED = "deliveries d JOIN delivered l ON l.delivery = d.id"


def newest(
    db: Db, project_id: int, *, session: str | None, entry: int | None, before: int | None = None, limit: int
) -> list[Delivery]:
    """The newest first."""
    given = {
        "project_id = ?": project_id,
        "session = ?": session,
        "id IN (SELECT delivery FROM delivered WHERE entry = ?)": entry,
        "id < ?": before,
    }
    tests = {test: value for test, value in given.items() if value is not None}
    rows = db.execute(
        "SELECT id, at, session, subagent, client, event, moment, stopped FROM deliveries"
        f" WHERE {' AND '.join(tests)} AND id IN (SELECT delivery FROM delivered) ORDER BY id DESC LIMIT ?",
        (*tests.values(), limit),
    ).fetchall()
    lessons = _lessons(db, [row["id"] for row in rows])
    found = []
    for pk, at, name, subagent, client, event, moment, stopped in rows:
        ids, reasons = [each.id for each in lessons[pk]], dict.fromkeys(each.why for each in lessons[pk] if each.why)
        found.append(
            Delivery(pk, at, name, subagent, client, event, moment, bool(stopped), ids, "; ".join(reasons), lessons[pk])
        )
    return found


def _lessons(db: Db, deliveries: list[int]) -> defaultdict[int, list[Delivered]]:
    found = defaultdict(list)
    for delivery, entry_id, title, trigger, stated, why, feedback, by, unheeded, content in db.rows(
        'SELECT l.delivery, e.id, t.title, l."trigger", l.stated, l.why, l.feedback, l.feedback_by, l.unheeded,'
        " substr(t.content, 1, 400) FROM delivered l JOIN entries e ON e.pk = l.entry JOIN texts t ON t.pk = l.entry"
        f" WHERE l.delivery IN {EACH} ORDER BY l.rowid",
        (each(deliveries),),
    ):
        found[delivery].append(
            Delivered(entry_id, title, trigger, bool(stated), why, feedback, by, bool(unheeded), content)
        )
    return found


def sessions(db: Db, project_id: int) -> list[Session]:
    """The latest first."""
    rows = db.rows(
        "SELECT session, client, min(at), max(at), sum(NOT stopped), sum(stopped) FROM deliveries"
        " WHERE project_id = ? GROUP BY session ORDER BY max(id) DESC",
        (project_id,),
    )
    return [Session(*row) for row in rows]


def mark(db: Db, delivery: int, entry: int, feedback: Feedback, *, by: str) -> None:
    update = "UPDATE delivered SET feedback = ?, feedback_by = ? WHERE delivery = ? AND entry = ?"
    db.execute(update, (feedback, by, delivery, entry))


def told_in(db: Db, session: str, subagent: str) -> dict[int, int]:
    """Each entry that this context was told and has heeded so far, with its first delivery."""
    return dict(
        db.rows(
            f"SELECT l.entry, min(d.id) FROM {_JOINED} WHERE d.session = ? AND d.subagent = ?"
            " GROUP BY l.entry HAVING count(l.unheeded) = 0",
            (session, subagent),
        )
    )


def mark_unheeded(db: Db, delivery: int, entry: int, trigger: str) -> None:
    db.execute("UPDATE delivered SET unheeded = ? WHERE delivery = ? AND entry = ?", (trigger, delivery, entry))


class Unheeded(NamedTuple):
    entry: int
    trigger: str  # `command:PATTERN`
    sessions: int


def unheeded(db: Db, project_id: int) -> list[Unheeded]:
    """The lessons whose forbidden command ran after they were delivered, unless the delivery was marked wrong."""
    rows = db.rows(
        f"SELECT l.entry, l.unheeded, count(DISTINCT d.session) FROM {_JOINED} WHERE d.project_id = ?"
        " AND l.unheeded IS NOT NULL AND l.feedback IS NOT 'wrong' GROUP BY 1, 2 ORDER BY 3 DESC, 1",
        (project_id,),
    )
    return list(map(Unheeded._make, rows))


_COUNTS = (
    "SELECT total(NOT d.stopped), total(d.stopped), total(l.feedback = 'helpful'), total(l.feedback = 'wrong'),"
    f" count(l.unheeded) FROM {_JOINED}"
)


def counts_of(db: Db, entry: int) -> DeliveryCounts:
    return DeliveryCounts(*map(int, db.rows(f"{_COUNTS} WHERE l.entry = ?", (entry,))[0]))


def counts_in(db: Db, project_ids: Sequence[int]) -> DeliveryCounts:
    """Lessons delivered in these projects' sessions."""
    query = f"{_COUNTS} WHERE d.project_id IN {EACH}"
    return DeliveryCounts(*map(int, db.rows(query, (each(project_ids),))[0]))


def by_day(db: Db, project_ids: Sequence[int], *, stopped: bool) -> dict[str, int]:
    query = f"SELECT substr(d.at, 1, 10), count(*) FROM {_JOINED} WHERE d.project_id IN {EACH} AND d.stopped = ?"
    return dict(db.rows(f"{query} GROUP BY 1", (each(project_ids), stopped)))


def expired(db: Db, *, before: str, most: int) -> list[int]:
    return db.column(
        "SELECT id FROM (SELECT id, at, row_number() OVER (PARTITION BY project_id ORDER BY id DESC) AS age"
        " FROM deliveries) WHERE at < ? OR age > ? OR id NOT IN (SELECT delivery FROM delivered)",
        (before, most),
    )


def delete(db: Db, deliveries: Iterable[int]) -> None:
    ids = each(deliveries)
    db.execute(f"DELETE FROM delivered WHERE delivery IN {EACH}", (ids,))
    db.execute(f"DELETE FROM deliveries WHERE id IN {EACH}", (ids,))


def moments(db: Db) -> list[tuple[int, str]]:
    return db.rows("SELECT id, moment FROM deliveries WHERE moment != ''")


def blank(db: Db, *, entries: Iterable[int], deliveries: Iterable[int]) -> None:
    """Drop the words that were recorded with these entries, and these deliveries' moments."""
    pks = each(entries)
    db.execute(
        f"UPDATE deliveries SET moment = '' WHERE id IN {EACH}"
        f" OR id IN (SELECT delivery FROM delivered WHERE entry IN {EACH})",
        (each(deliveries), pks),
    )
    db.execute(f"UPDATE delivered SET \"trigger\" = '', why = '', unheeded = NULL WHERE entry IN {EACH}", (pks,))

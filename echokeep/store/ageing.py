"""The facts that ageing reads, and the counters and layers that it writes."""

from collections import defaultdict
from collections.abc import Iterable

from echokeep.api.entries import Layer
from echokeep.model.ageing import Facts
from echokeep.store.db import EACH, Db, each, each_by_value

_FACTS = (
    "SELECT pk, id, project_id, tier, layer, coalesce(last_access, date), confidence, access_count,"
    " longest_idle, verified_at IS NOT NULL, shelved, decay_score FROM entries"
)


def page(db: Db, *, after: int, size: int, project_id: int | None) -> list[Facts]:
    """The next active entries by key, of one project or of every registered one and the global scope."""
    rows = db.rows(
        f"{_FACTS} NOT INDEXED WHERE pk > ?1 AND state = 'active' AND (project_id = ?2 OR ?2 IS NULL"
        " AND project_id NOT IN (SELECT id FROM projects WHERE removed)) ORDER BY pk LIMIT ?3",
        (after, project_id, size),
    )
    return list(map(Facts._make, rows))


def facts(db: Db, pks: Iterable[int]) -> list[Facts]:
    return list(map(Facts._make, db.rows(f"{_FACTS} WHERE pk IN {EACH}", (each(pks),))))


def search_days(db: Db, project_ids: Iterable[int]) -> defaultdict[int, list[str]]:
    days = defaultdict(list)
    query = f"SELECT project_id, day FROM search_days WHERE project_id IN {EACH} ORDER BY project_id, day"
    for project_id, day in db.rows(query, (each(set(project_ids)),)):
        days[project_id].append(day)
    return days


def note_search(db: Db, project_ids: Iterable[int], day: str) -> None:
    db.many("INSERT OR IGNORE INTO search_days (project_id, day) VALUES (?, ?)", [(pk, day) for pk in project_ids])


def set_layers(db: Db, layers: Iterable[tuple[Layer, int]]) -> None:
    db.many(f"UPDATE entries SET layer = ? WHERE pk IN {EACH}", each_by_value(layers))


def set_decay(db: Db, scores: Iterable[tuple[float, int]]) -> None:
    db.many(f"UPDATE entries SET decay_score = ? WHERE pk IN {EACH}", each_by_value(scores))


def count_access(db: Db, idle_by_pk: dict[int, int], day: str, *, by_search: bool) -> None:
    db.many(
        "UPDATE entries SET access_count = access_count + 1, last_access = ?1,"
        " longest_idle = max(longest_idle, ?2), last_search = iif(?3, ?1, last_search)"
        " WHERE pk = ?4 AND NOT (?3 AND last_search IS ?1)",
        [(day, idle, by_search, pk) for pk, idle in idle_by_pk.items()],
    )


def count_injection(db: Db, pks: Iterable[int]) -> None:
    db.execute(f"UPDATE entries SET injected_count = injected_count + 1 WHERE pk IN {EACH}", (each(pks),))

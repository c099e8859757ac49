"""Reading entries, as every way in shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from echokeep.api.entries import Entry, Layer, Rival, Tier
from echokeep.model.kept import PREFIX, KeptFrom
from echokeep.model.text_keys import BODY_PREFIX, TextKey
from echokeep.store import links
from echokeep.store.db import EACH, Db, each
from echokeep.store.undecided import undecided_warnings


@dataclass(frozen=True)
class Filter:
    """Which active entries a read may see. Every read names its projects: that is what enforces scope."""

    project_ids: Sequence[int]
    layer: Layer | None = None
    tier: Tier | None = None
    role: str | None = None
    category: str | None = None
    domain: str | None = None
    kind: str | None = None
    injectable: bool | None = None
    since: str | None = None
    until: str | None = None

    def sql(self, *, retired: bool = False) -> tuple[str, list[object]]:
        """A condition on `entries e`, and its parameters. `retired` takes those that are not active instead."""
        given = {
            "e.layer = ?": self.layer,
            "e.tier = ?": self.tier,
            "e.role = ? COLLATE NOCASE": self.role,
            "e.category = ? COLLATE NOCASE": self.category,
            "e.domain = ? COLLATE NOCASE": self.domain,
            "e.kind = ?": self.kind,
            "e.injectable = ?": self.injectable,
            "e.date >= ?": self.since,
            "e.date <= ?": self.until,
        }
        tests = {test: value for test, value in given.items() if value is not None}
        scope = f"e.project_id IN ({', '.join(f'{pk:d}' for pk in self.project_ids)})"
        return " AND ".join([scope, f"e.state {'!=' if retired else '='} 'active'", *tests]), list(tests.values())


class Key(NamedTuple):
    pk: int
    id: str
    project_id: int
    hash: str
    identity: int
    title_key: str

    @property
    def text(self) -> TextKey:
        return TextKey(self.hash, self.title_key)


_KEYS = "SELECT pk, id, project_id, hash, identity, title_key FROM entries"


def keys(db: Db, pks: Iterable[int]) -> list[Key]:
    return list(map(Key._make, db.rows(f"{_KEYS} WHERE pk IN {EACH} ORDER BY pk", (each(pks),))))


def by_id_prefix(db: Db, prefix: str, project_ids: Sequence[int]) -> list[Key]:
    """Up to two entries, in any state, whose id starts with `prefix`."""
    query = f"{_KEYS} WHERE id >= ? AND id < ? AND +project_id IN {EACH} LIMIT 2"
    return list(map(Key._make, db.rows(query, (prefix, prefix + "~", each(project_ids)))))


def by_hash(db: Db, content_hash: str, project_id: int | None) -> list[Key]:
    """The entries with this body, in one project or (None) in all. `TextKey.titled` names its body too."""
    query = f"{_KEYS} WHERE hash BETWEEN ?1 AND ?1 || '~' AND (?2 IS NULL OR +project_id = ?2) ORDER BY pk"
    return list(map(Key._make, db.rows(query, (content_hash[:BODY_PREFIX], project_id))))


def by_topic(db: Db, project_id: int, topic: str) -> list[Key]:
    query = f"{_KEYS} WHERE project_id = ? AND topic = ? AND +state = 'active'"
    return list(map(Key._make, db.rows(query, (project_id, topic.lower()))))


def select(db: Db, which: Filter, *, order: str = "e.pk", limit: int = -1) -> list[int]:
    where, parameters = which.sql()
    return db.column(f"SELECT pk FROM entries e WHERE {where} ORDER BY {order} LIMIT ?", (*parameters, limit))


def around(db: Db, which: Filter, anchor: int | None, limit: int) -> list[int]:
    """Live entries in order of date: the latest, or those on both sides of an entry."""
    where, parameters = which.sql()
    live = f"SELECT pk FROM entries e WHERE {where} AND layer != 'archival'"
    newest_first = "ORDER BY date DESC, pk DESC LIMIT ?"
    if anchor is None:
        return db.column(f"{live} {newest_first}", (*parameters, limit))[::-1]
    position = "(SELECT date, pk FROM entries WHERE pk = ?)"
    later = db.column(
        f"{live} AND (date, pk) > {position} ORDER BY date, pk LIMIT ?", (*parameters, anchor, limit // 2)
    )
    earlier = db.column(
        f"{live} AND (date, pk) <= {position} {newest_first}", (*parameters, anchor, limit - len(later))
    )
    return [*reversed(earlier), *later]


def count_by(db: Db, which: Filter, column: str) -> dict[str, int]:
    where, parameters = which.sql()
    return dict(db.rows(f"SELECT e.{column}, count(*) FROM entries e WHERE {where} GROUP BY 1 ORDER BY 1", parameters))


def active_counts(db: Db) -> dict[int, int]:
    count = "SELECT count(*) FROM entries WHERE project_id = p.id AND state = 'active'"
    return {project_id: n for project_id, n in db.rows(f"SELECT id, ({count}) FROM projects p") if n}


_ENTRIES = f"""
    SELECT e.pk, e.id, t.title, t.content, e.tier, e.layer, e.role, e.date, t.source, e.origin, e.category,
        e.domain, t.tags, t.evidence, e.confidence, e.decay_score, e.access_count, e.injected_count,
        e.verified_by, e.verified_at, e.author, e.state, j.path AS project,
        coalesce(f.path, e.last_path) AS path, p.line, e.kind, e.stale
    FROM entries e JOIN texts t ON t.pk = e.pk LEFT JOIN projects j ON j.id = e.project_id
    LEFT JOIN placements p ON p.entry = e.pk AND p.place = (
        SELECT o.place FROM placements o JOIN places g ON g.id = o.place
        WHERE o.entry = e.pk ORDER BY o.absent, g.rank, g.path NOT GLOB '{PREFIX}*', g.path DESC LIMIT 1)
    LEFT JOIN places f ON f.id = p.place
    WHERE e.pk IN {EACH}"""


def load(db: Db, pks: Sequence[int]) -> dict[int, Entry]:
    """The entries by key, in the order given."""
    found = {}
    for row in db.execute(_ENTRIES, (each(pks),)):
        values: dict[str, Any] = dict(row) | {
            "tags": row["tags"].splitlines(),
            "verified": row["verified_at"] is not None,
        }
        pk = values.pop("pk")
        found[pk] = entry = Entry(**values)
        if origin := KeptFrom.of(entry.path):
            entry.kept, entry.branch = True, origin.branch or None
            entry.path, entry.line = str(origin.path(entry.project)), None
            entry.warnings.append(f"Kept from {origin}; it is in no file here")
        if entry.stale:
            entry.warnings.append(f"May be stale: {entry.stale}")
    for pk, rival_id, title in links.rivals(db, pks):
        found[pk].contradicted_by.append(Rival(rival_id, title))
        found[pk].warnings.append(f"Contradicted by {rival_id}: {title}")
    for pk, warning in undecided_warnings(db, pks):
        found[pk].warnings.append(warning)
    return {pk: found[pk] for pk in pks if pk in found}

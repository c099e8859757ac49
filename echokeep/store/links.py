"""Links between entries."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from operator import itemgetter

from echokeep.api.entries import Link, LinkKind
from echokeep.model.terms import indexed
from echokeep.model.text_keys import title_key
from echokeep.store.db import EACH, NEW_KEYWORDS, Db, each

# `made_by` of the links that follow from what entries say, and go when they stop saying it.
WRITTEN = "written"
AUTOMATIC = "automatic"
# For more titles than this, reading all of a project's is quicker than asking the keyword index for each.
_TITLES_LOOKED_UP = 20


def add(db: Db, source: int, target: int, kind: LinkKind, *, made_by: str, at: str) -> bool:
    """False if the link is there already."""
    query = "INSERT OR IGNORE INTO links (source, target, kind, made_by, at) VALUES (?, ?, ?, ?, ?)"
    return bool(db.execute(query, (source, target, kind, made_by, at)).rowcount)


def relate(db: Db, pairs: Iterable[tuple[int, int]], *, at: str) -> None:
    """Link entries that were found to be close. The link has no direction, so the newer one is its source."""
    db.many(
        "INSERT OR IGNORE INTO links (source, target, kind, made_by, at)"
        f" SELECT max(?1, ?2), min(?1, ?2), 'related', '{AUTOMATIC}', ?3"
        " WHERE (SELECT count(*) FROM entries WHERE pk IN (?1, ?2)) = 2",
        [(*pair, at) for pair in pairs],
    )


def group_members(db: Db, made_by: str, project_ids: Sequence[int]) -> list[int]:
    return db.column(
        "SELECT DISTINCT e.pk FROM links l JOIN entries e ON e.pk IN (l.source, l.target)"
        f" WHERE l.made_by = ? AND e.project_id IN {EACH} ORDER BY e.pk",
        (made_by, each(project_ids)),
    )


def linked(db: Db, pk: int) -> list[int]:
    return db.column(
        "SELECT target FROM links WHERE source = ?1 UNION SELECT source FROM links WHERE target = ?1", (pk,)
    )


def remove(db: Db, source: int, target: int, kind: LinkKind) -> bool:
    query = "DELETE FROM links WHERE source = ? AND target = ? AND kind = ?"
    return bool(db.execute(query, (source, target, kind)).rowcount)


def of(db: Db, pk: int, project_ids: Sequence[int]) -> list[Link]:
    rows = db.rows(
        "SELECT l.kind, iif(l.source = ?1, 'out', 'in'), e.id, t.title, e.state, l.made_by FROM links l"
        " JOIN entries e ON e.pk = iif(l.source = ?1, l.target, l.source) JOIN texts t ON t.pk = e.pk"
        " WHERE (l.source = ?1 OR l.target = ?1) AND e.project_id IN (SELECT value FROM json_each(?2))"
        " AND (l.kind != 'related' OR e.state = 'active') ORDER BY l.kind, e.pk",
        (pk, each(project_ids)),
    )
    return [Link(*row) for row in rows]


def would_loop(db: Db, source: int, target: int) -> bool:
    """Whether `target` already supersedes `source`, directly or through others."""
    return bool(
        db.value(
            "WITH RECURSIVE older(pk) AS (SELECT ? UNION"
            " SELECT target FROM links JOIN older ON source = pk WHERE kind = 'supersedes')"
            " SELECT 1 FROM older WHERE pk = ?",
            (target, source),
        )
    )


def _with_titles(db: Db, project_id: int, titles: set[str]) -> list[tuple[str, int, bool, str]]:
    """The entries with one of these titles, oldest first: the title's key, theirs, whether they are there, the date."""
    query = f"SELECT title_key, pk, state != 'missing', date FROM entries WHERE title_key IN {EACH} AND digest != 0"
    arguments = (each(map(title_key, titles)), project_id)
    if len(titles) > _TITLES_LOOKED_UP:
        return db.rows(f"{query} AND project_id = ? ORDER BY +pk", arguments)
    db.finish(NEW_KEYWORDS)
    phrases = " OR ".join('title: "' + indexed(title.lower()).replace('"', '""') + '"' for title in titles)
    query += " AND +project_id = ? AND pk IN (SELECT rowid FROM keywords WHERE keywords MATCH ?) ORDER BY pk"
    return db.rows(query, (*arguments, phrases)) if titles else []


def _by_name(db: Db, project_id: int, lines: list[tuple[int, str, str]]) -> Iterator[tuple[int, int]]:
    """For each entry, given with its title key and `supersedes` line: the entry that the line names.

    That is the one with this id, else the latest other one with this title. Among namesakes it is an earlier one.
    """
    ids = dict(
        db.rows(
            f"SELECT id, pk FROM entries WHERE id IN {EACH} AND +project_id = ?",
            (each(name.lower() for _, _, name in lines), project_id),
        )
    )
    keys = {pk: title_key(name) for pk, _, name in lines}
    titled = defaultdict(list)
    for key, pk, there, date in _with_titles(db, project_id, {name for _, _, name in lines if name.lower() not in ids}):
        titled[key].append((there, date, pk))
    latest = {key: list(accumulate(its, max)) for key, its in titled.items()}
    for pk, own_key, name in lines:
        its = titled[keys[pk]]
        earlier = bisect_left(its, pk, key=itemgetter(2)) if own_key == keys[pk] else len(its)
        if target := ids.get(name.lower()) or (earlier and latest[keys[pk]][earlier - 1][2]):
            yield pk, target


def _add_written(db: Db, wanted: list[tuple[int, int]], *, at: str) -> set[int]:
    """Draw these links, except for those that would close a loop. Returns the targets of the others."""
    if not wanted:
        return set()
    if _has_loop(db, wanted):
        # By halves, since a walk along the chain for each link would be quadratic.
        half = len(wanted) // 2
        return _add_written(db, wanted[:half], at=at) | _add_written(db, wanted[half:], at=at) if half else set()
    return {target for source, target in wanted if add(db, source, target, "supersedes", made_by=WRITTEN, at=at)}


def _has_loop(db: Db, wanted: list[tuple[int, int]]) -> bool:
    """Whether these links would make one with those that exist."""
    sources = each(source for source, _ in wanted)
    entered = db.value(f"SELECT 1 FROM links WHERE target IN {EACH} AND kind = 'supersedes' LIMIT 1", (sources,))
    # If no stored link leads to any of the sources, as after an append, none can be part of a loop.
    stored = db.rows(
        "WITH RECURSIVE older(pk) AS (SELECT value FROM json_each(?) UNION"
        " SELECT target FROM links JOIN older ON source = pk WHERE kind = 'supersedes')"
        " SELECT source, target FROM older CROSS JOIN links ON source = pk WHERE kind = 'supersedes'",
        (each(target for _, target in wanted if entered),),
    )
    graph = TopologicalSorter[int]()
    for link in (*stored, *wanted):
        graph.add(*link)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False


def _by_topic(db: Db, project_id: int, changed: list[int]) -> list[tuple[int, int]]:
    """The links that are missing from the topics of these entries, in which each supersedes the one before."""
    return db.rows(
        "SELECT pk, older FROM (SELECT pk, lag(pk) OVER (PARTITION BY topic ORDER BY pk) AS older FROM entries"
        f" WHERE project_id = ? AND topic IN (SELECT topic FROM entries WHERE pk IN {EACH})) WHERE older IS NOT NULL"
        " AND NOT EXISTS (SELECT 1 FROM links WHERE source = pk AND target = older AND kind = 'supersedes')",
        (project_id, each(changed)),
    )


def rewrite_written(db: Db, project_id: int, changed: list[int], *, at: str) -> set[int]:
    """Bring the links that entries declare into line with their text. Returns the targets affected."""
    touched = set(
        db.column(
            f"DELETE FROM links WHERE made_by = '{WRITTEN}' AND source IN {EACH} RETURNING target",
            (each(changed),),
        )
    )
    # Unresolved lines are tried again too: the entry that one names may have just arrived.
    lines = db.rows(
        "SELECT pk, title_key, supersedes FROM entries e INDEXED BY entries_superseding"
        " WHERE project_id = ? AND supersedes IS NOT NULL AND NOT EXISTS ("
        f" SELECT 1 FROM links WHERE source = e.pk AND made_by = '{WRITTEN}')",
        (project_id,),
    )
    wanted = _by_topic(db, project_id, changed) if changed else []
    return touched | _add_written(db, [*wanted, *(_by_name(db, project_id, lines) if lines else ())], at=at)


# A verdict on either side settles a contradiction, unless it is older than the dispute.
_OPEN_CONTRADICTIONS = """
    links l CROSS JOIN entries a ON a.pk = l.source CROSS JOIN entries b ON b.pk = l.target
    WHERE l.kind = 'contradicts' AND a.state = 'active' AND b.state = 'active'
    AND coalesce(a.verified_at, '') < l.at AND coalesce(b.verified_at, '') < l.at"""


def open_contradictions(db: Db, project_ids: Sequence[int]) -> list[tuple[int, int]]:
    query = f"SELECT a.pk, b.pk FROM {_OPEN_CONTRADICTIONS} AND a.project_id IN {EACH} ORDER BY l.at, a.pk"
    return db.rows(query, (each(project_ids),))


def open_contradiction_counts(db: Db) -> dict[int, int]:
    return dict(db.rows(f"SELECT a.project_id, count(*) FROM {_OPEN_CONTRADICTIONS} GROUP BY 1"))


def rivals(db: Db, pks: Sequence[int]) -> list[tuple[int, str, str]]:
    """For each open contradiction of these entries: its key, and the other side's id and title."""
    return [
        row
        for mine, other, end in (("a", "b", "source"), ("b", "a", "target"))
        for row in db.rows(
            f"SELECT {mine}.pk, {other}.id, (SELECT title FROM texts WHERE pk = {other}.pk)"
            f" FROM {_OPEN_CONTRADICTIONS} AND l.{end} IN {EACH}",
            (each(pks),),
        )
    ]

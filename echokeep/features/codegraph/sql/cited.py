"""Ties between entries and the code that they cite."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from echokeep.store.db import EACH, Db, each

# A `word` is a name in a file that is not parsed. A `path` is a file or folder that must be where a rule says.
TieKind = Literal["file", "folder", "lines", "symbol", "word", "path", "task"]
Problem = Literal["deleted", "changed"]


class Tie(NamedTuple):
    cited: str  # as the entry has it
    kind: TieKind
    path: str  # where the code is now
    symbol: str  # for lines, the one around them
    fingerprint: bytes  # empty if it only has to be there
    blob: str | None  # the committed file that it was last compared with
    draft: str | None  # the checkout where the code was seen, until a commit holds it
    problem: Problem | None = None
    reason: str | None = None
    body: str = ""  # the start of the entry's hash when it was tied


class Citing(NamedTuple):
    pk: int
    digest: int
    body: str
    kind: str
    title: str
    content: str
    evidence: str
    source: str
    place: str | None

    @property
    def text(self) -> str:
        return "\n".join((self.title, self.content, self.evidence, self.source))


class Checked(NamedTuple):
    commit: str | None
    stamp: str | None


_TIE = ", ".join(Tie._fields)


def tied_to(db: Db, pks: list[int], paths: Sequence[str]) -> set[int]:
    """Which of the entries are tied to one of these files, given relative to the checkout."""
    if not (pks and paths):
        return set()
    query = f"SELECT entry FROM citations WHERE entry IN {EACH} AND +path IN {EACH}"
    return set(db.column(query, (each(pks), each(paths))))


def about(db: Db, project_id: int, paths: Sequence[str]) -> list[tuple[int, Tie]]:
    """The ties of active entries to these files."""
    rows = db.rows(
        f"SELECT entry, {_TIE} FROM citations WHERE project_id = ? AND path IN {EACH}"
        " AND (SELECT state FROM entries WHERE pk = entry) = 'active' ORDER BY entry DESC",
        (project_id, each(paths)),
    )
    return [(pk, Tie(*tie)) for pk, *tie in rows]


def check_status(db: Db, project_id: int) -> tuple[bool, bool, Checked]:
    """Whether the project has ties, whether it has entries to tie, and its last check."""
    [(has_ties, has_unresolved, commit, stamp)] = db.rows(
        "SELECT EXISTS (SELECT 1 FROM citations WHERE project_id = ?1),"
        " EXISTS (SELECT 1 FROM untied WHERE project_id = ?1), commit_id, stamp"
        " FROM (SELECT 1) LEFT JOIN citation_checks ON project_id = ?1",
        (project_id,),
    )
    return bool(has_ties), bool(has_unresolved), Checked(commit, stamp)


def check_statuses(db: Db) -> list[tuple[int, str, bool, str | None]]:
    """Of each project with ties or entries to tie: its id and path, whether it has the latter, and its last stamp."""
    return db.rows(
        "SELECT id, path, EXISTS (SELECT 1 FROM untied WHERE project_id = p.id) AS has_unresolved, stamp"
        " FROM projects p LEFT JOIN citation_checks ON project_id = p.id"
        " WHERE NOT removed AND (has_unresolved OR EXISTS (SELECT 1 FROM citations WHERE project_id = p.id))"
        " ORDER BY path"
    )


def set_checked(db: Db, project_id: int, checked: Checked) -> None:
    query = "INSERT OR REPLACE INTO citation_checks (project_id, commit_id, stamp) VALUES (?, ?, ?)"
    db.execute(query, (project_id, *checked))


def paths(db: Db, project_id: int) -> list[str]:
    return db.column("SELECT DISTINCT path FROM citations WHERE project_id = ?", (project_id,))


def at(db: Db, project_id: int, path: str) -> list[tuple[int, str, Tie]]:
    """The ties to a file, each with its entry and that entry's kind."""
    rows = db.rows(
        f"SELECT entry, (SELECT e.kind FROM entries e WHERE e.pk = entry), {_TIE} FROM citations"
        " WHERE project_id = ? AND path = ?",
        (project_id, path),
    )
    return [(pk, kind, Tie(*tie)) for pk, kind, *tie in rows]


def tied_rules(db: Db, project_id: int, kinds: Sequence[str], *, only_broken: bool = False) -> list[int]:
    """The tied entries of these kinds, and those that are tied to a task."""
    return db.column(
        "SELECT DISTINCT c.entry FROM citations c CROSS JOIN entries e ON e.pk = c.entry WHERE c.project_id = ?"
        f" AND (c.kind = 'task' OR e.kind IN {EACH}) AND (c.problem IS NOT NULL OR NOT ?) ORDER BY 1",
        (project_id, each(kinds), only_broken),
    )


def of(db: Db, pks: Sequence[int]) -> dict[int, list[Tie]]:
    found = defaultdict(list)
    for pk, *tie in db.rows(f"SELECT entry, {_TIE} FROM citations WHERE entry IN {EACH} ORDER BY 1, 2", (each(pks),)):
        found[pk].append(Tie(*tie))
    return found


def replace(db: Db, project_id: int, pk: int, ties: list[Tie]) -> None:
    db.execute("DELETE FROM citations WHERE entry = ?", (pk,))
    db.many(
        f"INSERT INTO citations (entry, project_id, {_TIE}) VALUES (?, ?{', ?' * len(Tie._fields)})",
        [(pk, project_id, *tie) for tie in ties],
    )


def citing(db: Db, pks: Sequence[int]) -> list[Citing]:
    rows = db.rows(
        "SELECT e.pk, e.digest, substr(e.hash, 1, 12),"
        " e.kind, t.title, t.content, t.evidence, t.source,"
        " (SELECT f.path FROM placements p JOIN places f ON f.id = p.place WHERE p.entry = e.pk ORDER BY f.rank)"
        f" FROM entries e JOIN texts t ON t.pk = e.pk WHERE e.pk IN {EACH} ORDER BY e.pk",
        (each(pks),),
    )
    return list(map(Citing._make, rows))


def unresolved(db: Db, project_id: int, *, after: int, limit: int) -> list[Citing]:
    query = "SELECT entry FROM untied WHERE project_id = ? AND entry > ? ORDER BY entry LIMIT ?"
    return citing(db, db.column(query, (project_id, after, limit)))


def take_untied(db: Db, entries: list[Citing]) -> list[int]:
    """Strike these entries off the list, except those that were edited since they were read."""
    digests = dict(db.rows(f"SELECT pk, digest FROM entries WHERE pk IN {EACH}", (each(e.pk for e in entries),)))
    current = [entry.pk for entry in entries if digests.get(entry.pk) == entry.digest]
    db.execute(f"DELETE FROM untied WHERE entry IN {EACH}", (each(current),))
    return current


def marks(db: Db, pks: list[int]) -> list[tuple[int, str, str | None]]:
    """The key, id and mark of those entries that still exist."""
    return db.rows(f"SELECT pk, id, stale FROM entries WHERE pk IN {EACH}", (each(pks),))


def set_mark(db: Db, pk: int, reason: str | None) -> None:
    db.execute("UPDATE entries SET stale = ? WHERE pk = ?", (reason, pk))


def stale(db: Db, project_id: int) -> list[int]:
    query = "SELECT pk FROM entries WHERE project_id = ? AND state = 'active' AND stale IS NOT NULL ORDER BY pk"
    return db.column(query, (project_id,))


def stale_of_kinds(db: Db, kinds: Sequence[str]) -> list[int]:
    return db.column(
        "SELECT DISTINCT c.entry FROM citations c CROSS JOIN entries e ON e.pk = c.entry"
        f" WHERE c.problem IS NOT NULL AND e.state = 'active' AND NOT e.shelved AND e.kind IN {EACH}"
        " AND e.project_id IN (SELECT id FROM projects WHERE NOT removed)",
        (each(kinds),),
    )

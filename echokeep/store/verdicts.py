"""People's verdicts, which belong to a text rather than to an entry, and the texts they had forgotten."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from echokeep.api.entries import VerdictKind
from echokeep.model.entries import Former, Proposal
from echokeep.model.text_keys import BODY_PREFIX, TextKey
from echokeep.store import views
from echokeep.store.db import EACH, Db, each
from echokeep.store.views import Key


class Verdict(NamedTuple):
    project_id: int
    hash: str  # of a body, or `TextKey.titled` where several titles share that body
    kind: VerdictKind
    identity: int
    person: str
    at: str
    reason: str | None
    title_key: str | None = None  # if it holds under one title alone

    @property
    def exported_as(self) -> str:
        return TextKey(self.hash, self.title_key).titled if self.title_key else self.hash


_COLUMNS = ", ".join(Verdict._fields)


def titled_sql(entry: str) -> str:
    """SQL for `TextKey.titled` of the row of `entries` with this alias."""
    return f"substr({entry}.hash, 1, {BODY_PREFIX}) || {entry}.title_key"


def holding_sql(entry: str) -> str:
    """SQL for the rowid of the verdict that holds for the row of `entries` with this alias, as `on` finds it."""
    mine = f"SELECT rowid FROM verdicts WHERE project_id = {entry}.project_id AND hash ="
    return (
        f"coalesce(({mine} {titled_sql(entry)}),"
        f" ({mine} {entry}.hash AND coalesce(title_key, {entry}.title_key) = {entry}.title_key))"
    )


def same_body_sql(column: str, key: str) -> str:
    """SQL that tests, through an index on `column`, whether it is a key of the same body as `key`."""
    return f"{column} BETWEEN substr({key}, 1, {BODY_PREFIX}) AND substr({key}, 1, {BODY_PREFIX}) || '~'"


def stored_under(db: Db, project_id: int, key: str) -> Verdict | None:
    rows = db.rows(f"SELECT {_COLUMNS} FROM verdicts WHERE project_id = ? AND hash = ?", (project_id, key))
    return Verdict._make(rows[0]) if rows else None


def on(db: Db, project_id: int, text: TextKey) -> Verdict | None:
    """The verdict that holds for a text. One on its title goes before one on its body."""
    found = stored_under(db, project_id, text.titled) or stored_under(db, project_id, text.hash)
    return found if found and found.title_key in (None, text.title) else None


def on_former(db: Db, project_id: int, proposal: Proposal, formers: Iterable[Former]) -> Verdict | None:
    """The verdict that holds for one of a text's former keys, under the keys that it has now."""
    for former in formers:
        if given := on(db, project_id, former.text):
            now = proposal.text
            # Texts that differed may now be alike but for their titles.
            is_shared = any(other.text != now for other in views.by_hash(db, now.hash, project_id))
            return given._replace(
                hash=now.hash if given.hash == former.text.hash and not is_shared else now.titled,
                identity=proposal.identity if given.identity == former.identity else given.identity,
                title_key=given.title_key and now.title,
            )
    return None


def on_body(db: Db, project_id: int, body_hash: str) -> list[Verdict]:
    """The verdicts on a body, whatever title they were given under."""
    query = f"SELECT {_COLUMNS} FROM verdicts WHERE project_id = ?1 AND {same_body_sql('hash', '?2')}"
    return list(map(Verdict._make, db.rows(query, (project_id, body_hash))))


def entries_under(db: Db, verdict: Verdict) -> list[Key]:
    """The entries for which a stored verdict holds."""
    alike = views.by_hash(db, verdict.hash, verdict.project_id)
    return [key for key in alike if on(db, key.project_id, key.text) == verdict]


def put(db: Db, verdict: Verdict) -> None:
    db.execute(f"INSERT OR REPLACE INTO verdicts ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", verdict)


def clear(db: Db, project_id: int, key: str) -> None:
    db.execute("DELETE FROM verdicts WHERE project_id = ? AND hash = ?", (project_id, key))


def clear_forgotten(db: Db) -> None:
    db.execute("DELETE FROM verdicts WHERE hash IN (SELECT hash FROM tombstones)")


class Keys:
    """The keys of many verdicts or erasures, to test many texts against."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.all = set(keys)
        self._bodies = {key[:BODY_PREFIX] for key in self.all}

    def has_body(self, key: str) -> bool:
        """Under whichever title."""
        return key[:BODY_PREFIX] in self._bodies

    def has(self, text: TextKey) -> bool:
        return text.hash in self.all or text.titled in self.all

    def covers(self, proposal: Proposal) -> bool:
        if self.has_body(proposal.hash) and self.has(proposal.text):
            return True
        return bool(proposal.formerly) and any(self.has(former.text) for former in proposal.formerly)


def forgotten_hashes(db: Db) -> set[str]:
    return set(db.column("SELECT hash FROM tombstones"))


def judged(db: Db, project_id: int) -> Keys:
    return Keys(db.column("SELECT hash FROM verdicts WHERE project_id = ?", (project_id,)))


def _keys_near(db: Db, table: str, where: str, proposals: Sequence[Proposal]) -> Keys:
    """Those that may cover one of the proposals, so that a small file does not pay for every key there is."""
    keys = db.column(f"SELECT hash FROM {table} WHERE {where} LIMIT ?", (len(proposals) + 1,))
    if len(keys) <= len(proposals):
        return Keys(keys)
    bodies = each(key for p in proposals for key in (p.hash, *(former.text.hash for former in p.formerly)))
    query = f"SELECT hash FROM json_each(?) CROSS JOIN {table} WHERE {where} AND {same_body_sql('hash', 'value')}"
    return Keys(db.column(query, (bodies,)))


def judged_among(db: Db, project_id: int, proposals: Sequence[Proposal]) -> Keys:
    return _keys_near(db, "verdicts", f"project_id = {project_id:d}", proposals)


def forgotten_among(db: Db, proposals: Sequence[Proposal]) -> Keys:
    return _keys_near(db, "tombstones", "1", proposals)


def forgotten(db: Db) -> Keys:
    return Keys(forgotten_hashes(db))


def forget_hash(db: Db, key: str) -> None:
    db.execute("INSERT OR IGNORE INTO tombstones (hash) VALUES (?)", (key,))


def request(db: Db, pk: int, reason: str, *, at: str) -> None:
    db.execute("INSERT OR REPLACE INTO verify_requests (entry, reason, at) VALUES (?, ?, ?)", (pk, reason, at))


def requests(db: Db, project_ids: Sequence[int]) -> dict[int, str]:
    """The reason given for each entry that an agent has asked a person to verify."""
    return dict(
        db.rows(
            "SELECT r.entry, r.reason FROM verify_requests r CROSS JOIN entries e ON e.pk = r.entry"
            f" WHERE e.state = 'active' AND e.project_id IN {EACH} ORDER BY r.at",
            (each(project_ids),),
        )
    )


def close_requests(db: Db, pks: Iterable[int]) -> None:
    db.execute(f"DELETE FROM verify_requests WHERE entry IN {EACH}", (each(pks),))

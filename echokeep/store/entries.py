"""Writing entries."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from echokeep.api.entries import Origin
from echokeep.model.entries import FIRST_LAYER, TOPIC_TAG, Draft, Proposal
from echokeep.model.text_keys import title_key
from echokeep.store import reasons, texts
from echokeep.store.db import EACH, Db, each
from echokeep.store.table_rules import Erase, Table, present
from echokeep.store.texts import Text


class Reach(NamedTuple):
    """The source whose file holds an entry's text, and how far that lets the entry go."""

    kind: str
    shareable: bool
    injectable: bool


def _topic(draft: Draft) -> str | None:
    for tag in draft.tags:
        if tag.startswith(TOPIC_TAG):
            return tag.removeprefix(TOPIC_TAG).lower()
    return None


def _fresh_ids(db: Db, project_id: int, proposals: list[Proposal]) -> list[str]:
    """Ids made from the project's path and the text, so that a rebuilt store gives the same ones."""
    project = db.value("SELECT path FROM projects WHERE id = ?", (project_id,))
    ids = [""] * len(proposals)
    repeats: dict[str, int] = {}
    used: set[str] = set()
    waiting = list(range(len(proposals)))
    while waiting:
        for index in waiting:
            seed = f"{project}\0{proposals[index].draft.role}\0{proposals[index].digest}"
            while not ids[index] or ids[index] in used:
                repeats[seed] = repeat = repeats.get(seed, 0) + 1
                ids[index] = sha256(f"{seed}\0{repeat}".encode()).hexdigest()[:12]
            used.add(ids[index])
        taken = set(db.column(f"SELECT id FROM entries WHERE id IN {EACH}", (each(ids[i] for i in waiting),)))
        waiting = [index for index in waiting if ids[index] in taken]
    return ids


def insert(db: Db, project_id: int, reach: Reach, proposals: list[Proposal], *, today: str) -> dict[int, str]:
    """Store new entries. Returns the id for each key, in the order given."""
    db.make_room()
    first = 1 + (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'entries'") or 0)
    ids = dict(enumerate(_fresh_ids(db, project_id, proposals), first))
    kind, shareable, injectable = reach.kind, int(reach.shareable), int(reach.injectable)  # a bool is slow to bind
    db.insert(
        "entries (pk, id, project_id, kind, shareable, injectable, hash, identity, digest, tier, layer, role, date,"
        " origin, category, domain, confidence, author, topic, supersedes, title_key)",
        (
            (pk, ids[pk], project_id, kind, shareable, injectable, body, identity, digest, d.tier, FIRST_LAYER[d.tier],
             d.role, d.date or today, d.origin, d.category, d.domain, d.confidence, d.author,
             _topic(d) if d.tags else None, d.supersedes, title_key(d.title))
            for pk, (d, body, identity, digest, _) in enumerate(proposals, first)
        ),
        verb="INSERT OR FAIL",
    )  # fmt: skip
    texts.insert(db, [Text.of(pk, proposal.draft) for pk, proposal in enumerate(proposals, first)])
    return ids


def rewrite(db: Db, edits: Sequence[tuple[int, Proposal]]) -> None:
    """Give entries a new text. Their id, counters, origin and author stay."""
    db.many(
        "UPDATE entries SET hash = ?, identity = ?, digest = ?, tier = ?, role = ?, date = coalesce(?, date),"
        " category = ?, domain = ?, confidence = ?, author = coalesce(author, ?), topic = ?, supersedes = ?,"
        " title_key = ? WHERE pk = ?",
        [
            (body, identity, digest, d.tier, d.role, d.date, d.category, d.domain, d.confidence, d.author,
             _topic(d), d.supersedes, title_key(d.title), pk)
            for pk, (d, body, identity, digest, _) in edits
        ],
    )  # fmt: skip
    texts.replace(db, [Text.of(pk, proposal.draft) for pk, proposal in edits])


def set_reach(db: Db, reaches: dict[int, Reach]) -> None:
    db.many(
        "UPDATE entries SET kind = ?1, shareable = ?2, injectable = ?3 WHERE pk = ?4 AND kind != ?1",
        [(*reach, pk) for pk, reach in reaches.items()],
    )


def tiers(db: Db, pks: list[int]) -> dict[int, str]:
    return dict(db.rows(f"SELECT pk, tier FROM entries WHERE pk IN {EACH}", (each(pks),)))


def set_authorship(db: Db, pk: int, *, author: str | None, origin: Origin) -> None:
    db.execute("UPDATE entries SET author = ?, origin = ? WHERE pk = ?", (author, origin, pk))


def delete(db: Db, pks: list[int], tables: Iterable[Table]) -> None:
    """Remove entries and everything about them but their audit trail."""
    texts.delete(db, pks)
    hanging = [(table.name, "entry") for table in present(db, tables) if table.erase is Erase.WITH_ENTRY]
    for table, column in (*hanging, ("links", "source"), ("links", "target"), ("entries", "pk")):
        db.execute(f"DELETE FROM {table} WHERE {column} IN {EACH}", (each(pks),))


def erase(db: Db, pks: list[int], tables: Sequence[Table]) -> None:
    """Delete entries whose text must be gone from every table."""
    going = texts.load(db, pks)
    if going:
        reasons.erase(db, going)
    for table in present(db, tables) if going else ():
        if callable(table.erase):
            table.erase(db, going)
    delete(db, pks, tables)

"""Writing entries."""

from hashlib import sha256

from echokeep.api.entries import Origin
from echokeep.model.entries import FIRST_LAYER, TOPIC_TAG, Draft, Place, Proposal
from echokeep.store import texts
from echokeep.store.db import EACH, Db, each
from echokeep.store.texts import Text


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


def insert(db: Db, place: Place, proposals: list[Proposal], *, today: str) -> dict[int, str]:
    """Store new entries. Returns the id for each key, in the order given."""
    db.make_room()
    first = 1 + (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'entries'") or 0)
    ids = dict(enumerate(_fresh_ids(db, place.project_id, proposals), first))
    db.insert(
        "entries (pk, id, project_id, kind, hash, identity, digest, tier, layer, role, date, origin,"
        " category, domain, confidence, author, topic, supersedes)",
        (
            (pk, ids[pk], place.project_id, place.kind, body, identity, digest, d.tier, FIRST_LAYER[d.tier],
             d.role, d.date or today, d.origin, d.category, d.domain, d.confidence, d.author, _topic(d),
             d.supersedes)
            for pk, (d, body, identity, digest) in enumerate(proposals, first)
        ),
    )  # fmt: skip
    texts.insert(db, [Text.of(pk, proposal.draft) for pk, proposal in enumerate(proposals, first)])
    return ids


def rewrite(db: Db, edits: list[tuple[int, Proposal]]) -> None:
    """Give entries a new text. Their id, counters, origin and author stay."""
    db.many(
        "UPDATE entries SET hash = ?, identity = ?, digest = ?, tier = ?, role = ?, date = coalesce(?, date),"
        " category = ?, domain = ?, confidence = ?, author = coalesce(author, ?), topic = ?, supersedes = ?"
        " WHERE pk = ?",
        [
            (body, identity, digest, d.tier, d.role, d.date, d.category, d.domain, d.confidence, d.author,
             _topic(d), d.supersedes, pk)
            for pk, (d, body, identity, digest) in edits
        ],
    )  # fmt: skip
    texts.replace(db, [Text.of(pk, proposal.draft) for pk, proposal in edits])


def tiers(db: Db, pks: list[int]) -> dict[int, str]:
    return dict(db.rows(f"SELECT pk, tier FROM entries WHERE pk IN {EACH}", (each(pks),)))


def set_authorship(db: Db, pk: int, *, author: str | None, origin: Origin) -> None:
    db.execute("UPDATE entries SET author = ?, origin = ? WHERE pk = ?", (author, origin, pk))


def delete(db: Db, pks: list[int]) -> None:
    """Remove entries and everything about them but their audit trail."""
    texts.delete(db, pks)
    for table, column in (
        ("placements", "entry"),
        ("verify_requests", "entry"),
        ("links", "source"),
        ("links", "target"),
        ("entries", "pk"),
    ):
        db.execute(f"DELETE FROM {table} WHERE {column} IN {EACH}", (each(pks),))

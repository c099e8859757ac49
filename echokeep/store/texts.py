"""Entries' text and its keyword index, which always change together."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from echokeep.model.entries import Draft
from echokeep.model.terms import indexed
from echokeep.store import meta
from echokeep.store.db import EACH, NEW_KEYWORDS, Db, each
from echokeep.store.links import AUTOMATIC

_KEYWORDS_VERSION = "2"


class Text(NamedTuple):
    pk: int
    title: str
    content: str
    evidence: str
    source: str
    tags: str

    @classmethod
    def of(cls, pk: int, draft: Draft) -> "Text":
        return cls(pk, draft.title, draft.content, draft.evidence, draft.source, "\n".join(draft.tags))


def _keywords(text: Text) -> tuple[int, str, str, str]:
    extra = f"{text.evidence} {text.source} {text.tags}"
    return text.pk, indexed(text.title), indexed(text.content), indexed(extra)


def load(db: Db, pks: Iterable[int]) -> list[Text]:
    query = f"SELECT pk, title, content, evidence, source, tags FROM texts WHERE pk IN {EACH} ORDER BY pk"
    return list(map(Text._make, db.rows(query, (each(pks),))))


def insert(db: Db, texts: list[Text]) -> None:
    db.insert("texts (pk, title, content, evidence, source, tags)", texts)
    # Each turn at the index costs it a segment.
    db.together(NEW_KEYWORDS, partial(_index, db), texts)


def _index(db: Db, texts: Iterable[Text]) -> None:
    # Row by row: FTS5 writes a segment at the end of each statement that has a journal.
    db.many("INSERT INTO keywords (rowid, title, content, extra) VALUES (?, ?, ?, ?)", map(_keywords, texts))


def reindex(db: Db) -> None:
    """Build the keyword index afresh, unless it was built from the text as `indexed` prepares it today."""
    if meta.get(db, "keywords") != _KEYWORDS_VERSION:
        db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
        _index(db, map(Text._make, db.raw.execute("SELECT pk, title, content, evidence, source, tags FROM texts")))
        meta.put(db, "keywords", _KEYWORDS_VERSION)


@contextmanager
def index_of(db: Db, pks: Iterable[int]) -> Iterator[Db]:
    """A keyword index of these entries alone, in memory."""
    with closing(Db(Path(":memory:"), writable=True)) as few:
        few.execute("BEGIN")
        few.execute(db.value("SELECT sql FROM sqlite_master WHERE name = 'keywords'"))
        _index(few, load(db, pks))
        yield few


def delete(db: Db, pks: list[int]) -> None:
    db.finish(NEW_KEYWORDS)
    # The index keeps no copy of the text, so it has to be told what it is forgetting.
    db.many(
        "INSERT INTO keywords (keywords, rowid, title, content, extra) VALUES ('delete', ?, ?, ?, ?)",
        map(_keywords, load(db, pks)),
    )
    db.execute(f"DELETE FROM texts WHERE pk IN {EACH}", (each(pks),))
    db.execute(f"DELETE FROM vectors WHERE entry IN {EACH}", (each(pks),))
    for end in ("source", "target"):
        db.execute(f"DELETE FROM links WHERE made_by = '{AUTOMATIC}' AND {end} IN {EACH}", (each(pks),))
    db.execute(f"UPDATE entries SET embedded = 0 WHERE pk IN {EACH}", (each(pks),))


def replace(db: Db, texts: list[Text]) -> None:
    stored = set(load(db, (text.pk for text in texts)))
    changed = [text for text in texts if text not in stored]
    delete(db, [text.pk for text in changed])
    insert(db, changed)


def blank(db: Db, pks: list[int]) -> None:
    """Drop the text but keep the entry, which gets its id and counters back if the text returns."""
    replace(db, [Text(pk, "", "", "", "", "") for pk in pks])
    db.execute(
        f"UPDATE entries SET digest = 0, category = 'general', domain = NULL, topic = NULL, supersedes = NULL"
        f" WHERE pk IN {EACH}",
        (each(pks),),
    )


def optimize(db: Db) -> None:
    """Merge the index into one segment, which is also what removes deleted words from it."""
    db.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")

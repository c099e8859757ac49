"""Getting deleted text out of the store's bytes."""

from collections.abc import Iterable, Sequence
from functools import partial

from echokeep.memory.context import Context
from echokeep.memory.keyword_merging import merge_keywords
from echokeep.model.redaction import redact
from echokeep.store import meta, texts
from echokeep.store.db import Db
from echokeep.store.texts import Text

_PENDING = "scrub_pending"


def exposed(stored: Iterable[Text], private: Sequence[str]) -> list[int]:
    """The stored texts that hold something which is now inside one of these private blocks."""
    hidden = {line.strip() for block in private for line in redact(block).splitlines()} - {""}
    together = "\n".join(hidden)
    return [
        text.pk
        for text in stored
        if (text.title and text.title in together)
        or any(line in field for field in text[1:] if isinstance(field, str) for line in hidden)
    ]


def scrub_after_commit(ctx: Context, db: Db) -> None:
    """The mark commits with the deletion, so a crash before the scrub only delays it."""
    meta.put(db, _PENDING, "1")
    db.after_commit(partial(scrub_if_pending, ctx))


def scrub_if_pending(ctx: Context) -> bool:
    """Purge deleted words from the keyword index, the backups and the WAL. False if that must wait."""
    with ctx.store.read() as db:
        if not meta.get(db, _PENDING):
            return True
    merge_keywords(ctx)
    # Nothing is left for this, unless the merge was cut short or an entry came in meanwhile.
    with ctx.store.write() as db:
        texts.optimize(db)
    if not all([*(purge(ctx) for purge in ctx.extensions.on_erase), ctx.store.empty_wal()]):
        return False
    with ctx.store.write() as db:
        meta.put(db, _PENDING, None)
    return True

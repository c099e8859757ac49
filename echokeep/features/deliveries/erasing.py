"""Taking forgotten and private text out of the record."""

import re
from collections.abc import Iterable

from echokeep.features.deliveries import sql
from echokeep.memory.context import Context
from echokeep.memory.ingest import Ingested
from echokeep.store.db import Db
from echokeep.store.texts import Text

# Which word of a text is the secret is not known, so any that is long or has a digit counts as one.
_WORD = re.compile(r"\w{4,}")
_LONG = 6


def _blank(db: Db, entries: Iterable[int], texts: Iterable[str]) -> None:
    found = _WORD.findall(" ".join(texts).casefold())
    words = {word for word in found if len(word) >= _LONG or not word.isalpha()}
    quoting = (pk for pk, moment in sql.moments(db) if any(map(moment.casefold().__contains__, words)))
    sql.blank(db, entries=entries, deliveries=quoting)


def erase(db: Db, going: list[Text]) -> None:
    _blank(db, (text.pk for text in going), (f"{text.title} {text.content} {text.evidence}" for text in going))


def hide_private(ctx: Context, db: Db, done: Ingested) -> None:
    if done.private and (done.exposed or done.removed):
        _blank(db, (*done.exposed, *done.removed), done.private)

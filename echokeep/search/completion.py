"""Finishing the word that a person is still typing."""

import re
from collections import Counter

from echokeep.model.terms import STOP_WORDS, terms
from echokeep.store import browsing, matches, texts
from echokeep.store.db import Db
from echokeep.store.views import Filter

_UNFINISHED = re.compile(r"(?<!\w)[^\W\d_]{2,40}\Z")
_TEXTS_READ = 20
# The index holds stems, which may be this much shorter than what was typed: "migrat" for "migratio".
_LONGEST_ENDING = 5


def completed(db: Db, query: str, which: Filter) -> str:
    """The query with its last word as entries spell it out, if none has that word as it is."""
    last = _UNFINISHED.search(query)
    typed = last[0].lower() if last else ""
    if not typed or typed in STOP_WORDS or any(matches.frequency(db, term) for term in terms(typed)):
        return query
    for length in range(len(typed), max(len(typed) - _LONGEST_ENDING, 2) - 1, -1):
        holders = texts.load(db, browsing.with_prefix(db, typed[:length], which, limit=_TEXTS_READ))
        spelled = (re.findall(rf"\b{typed}[^\W_]+", f"{text.title} {text.content}".lower()) for text in holders)
        if words := Counter(word for found in spelled for word in found):
            return f"{query}{words.most_common(1)[0][0].removeprefix(typed)}"
    return query

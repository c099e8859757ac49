"""Text as the stems by which a moment and a lesson are compared."""

import re
import threading
from functools import lru_cache

import Stemmer

from echokeep.model.terms import STOP_WORDS, split_name

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_CJK}]+|[^\W{_CJK}]+(?:['’][a-z]{{1,2}}\b)?")
_LONGEST = 60
_PULL_REQUEST = re.compile(r"(?:[Pp]ull|[Mm]erge)[ _-][Rr]equest|\bPRs\b")
_STOP_WORDS = STOP_WORDS | {"never", "always", "must", "e", "g", "eg", "etc", "via", "per", "instead", "rather"}
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


@lru_cache(maxsize=20_000)
def _stems_of(token: str) -> tuple[str, ...]:
    if "\u3040" <= token[0] <= "\ud7af":
        return tuple(token[at : at + 2] for at in range(max(len(token) - 1, 1)))
    whole = token.casefold().replace("’", "'")
    if whole in _STOP_WORDS or len(whole) > _LONGEST:
        return ()
    parts = split_name(token).casefold().replace("’", "'").partition("'")[0].replace("_", " ").split()
    stems = tuple(_stem(part) for part in parts if len(part) > 1 and part not in _STOP_WORDS)
    # A name counts in its parts and whole. The mark keeps it from being taken for a word.
    return (*stems, NAME + "".join(parts)) if len(parts) > 1 else stems


NAME = "_"


def stems(text: str) -> list[str]:
    """In their order, without stop words."""
    return [stem for token in _TOKEN.findall(_PULL_REQUEST.sub("PR", text)) for stem in _stems_of(token)]


def spellings(text: str) -> dict[str, str]:
    """Each stem with the first word that has it."""
    return {stem: token for token in reversed(_TOKEN.findall(text)) for stem in _stems_of(token)}


# Words that say little in any project. A few lessons are too few to learn that from.
COMMON = frozenset(
    stems(
        """able actually add already another anything apply around ask available back bad based best better big bit
        call case change check class clear code come const correct could create current data def default define
        different directly else end enough ensure err error even every everything example existing expect fail false
        file find first fix fn follow full func function get give go good got great happen help high however
        important include inside instead int issue item keep know last later leave left len less let like line list
        little long look lot main make many may mean method might much name need new next nil none note nothing now
        null number object off ok old one open option order out over own part pass place point possible problem
        project provide pub public put rather read real really repo require result return right rule run say second
        see seem self set show simple since single small something specific src start state still str string sure
        take tell text thing think three time today top true try turn two type under unless up update use user value
        var void want way well whether within without work write wrong yes yet"""
    )
)

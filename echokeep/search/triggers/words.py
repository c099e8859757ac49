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
# The type is spelled like a stop word.
_ANY = re.compile(r"`(?:as )?[aA]ny`|\b[aA]ny types?\b")
_STOP_WORDS = STOP_WORDS.union(
    """never always must eg etc via per instead rather
    der das dem den ein eine einen und oder ist sind mit von zu im nach auf für nicht werden wird
    el la los las un una en de del que por para con es le les des du une et est dans pour pas ne os um uma não
    il di che на не по это что для""".split()  # noqa: SIM905
)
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
    text = _PULL_REQUEST.sub("PR", text) if "equest" in text or "PRs" in text else text
    text = _ANY.sub("untyped", text) if "ny`" in text or "ny type" in text else text
    return [stem for token in _TOKEN.findall(text) for stem in _stems_of(token)]


def spellings(text: str) -> dict[str, str]:
    """Each stem with the first word that has it."""
    return {stem: token for token in reversed(_TOKEN.findall(text)) for stem in _stems_of(token)}


# Words that say little in any project. A few lessons are too few to learn that from.
COMMON = frozenset(
    stems(
        """able across actually add ago allow almost along already although among another anyone anything anyway
        anywhere apply around ask available away back bad based become behind believe besides best better big bit
        bottom bring call came carry case cause certain change check choose class clear close code come consider const
        contain continue correct could couple cover create current data day decide def default define detail die
        different direct directly done drop early easy either else end enough ensure entire err error especially even
        ever every everyone everything exact example existing expect fact fail false far feel file find fine first fix
        fn follow form forward four front full func function general get give go gone good got great half hand happen
        hard hear help high hold hour however idea important include inside instead int issue item keep kind know
        large last later least leave left len less let level like likely line list little live long look lot low main
        make many matter may maybe mean mention method middle might mind minute miss month move much name near need
        new next nice nil none normal note nothing now null number object off often ok old one open option order
        otherwise out over own part pass people per perhaps pick piece place plain point possible probably problem
        project provide pub public put quick quite rather read real really reason recent remain repo require rest
        result return right rule run said saw say second see seem self set several short show side similar simple
        since single slight small someone something sometimes somewhere soon sort sound specific src start state stay
        step still stop str string stuff suppose sure take talk tell ten text thank thing think though thought three
        time today together told tomorrow took top toward true try turn twice two type under unless up update use user
        usual value var void want way week well went whether whole wish within without work write wrong year yes
        yesterday yet"""
    )
)

"""How text is prepared for FTS5, and how any query becomes safe search terms."""

import re
import unicodedata
from typing import NamedTuple

# These scripts write no spaces, so each character is a token and a word is a phrase of them.
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\u0e00-\u0e7f"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_LANGUAGE = re.compile(r"(?<=(?<![A-Za-z0-9])[A-Za-z])(\+\+|#)")
_SYMBOL_NAMES = {"++": "plusplus ", "#": "sharp "}
_WORD = re.compile(r"[^\W_]+(?:(?:[_./:'’-]|::|__)[^\W_]+)*")
_CLITIC = re.compile(r"['’](?:s|ll|re|ve|d|m)$")

STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about after again all also am an and any are aren't as at be because been before being both but by
        can can't could did didn't do does doesn't doing don't during each for from had has have having he her
        here hers him his how i if in into is isn't it its just let me more most my no nor not of on once only
        or other our ours please shall she should so some such than that the their theirs them then there these
        they this those through to too until us very was wasn't we were what when where which while who whom
        whose why will with won't would you your yours""",
    )
)


class Term(NamedTuple):
    phrase: str  # quoted for MATCH
    word: str  # as the user wrote it, lower-cased


def indexed(text: str) -> str:
    """The text as FTS5 gets it. Deleting from the index repeats this, so a change needs a re-index."""
    if "++" in text or "#" in text:
        text = _LANGUAGE.sub(lambda symbol: _SYMBOL_NAMES[symbol[0]], text)
    return text if text.isascii() else _CJK_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def terms(query: str) -> list[Term]:
    """The query's distinct terms. Stop words count only when there is nothing else."""
    query = unicodedata.normalize("NFC", query).lower()
    words = [run[start : start + 2] for run in _CJK_RUN.findall(query) for start in range(max(len(run) - 1, 1))]
    for word in _WORD.findall(indexed(_CJK_RUN.sub(" ", query))):
        word = _CLITIC.sub("", word).replace("’", "'")
        # `retry-budget` is two words; `DEC-0054`, `snake_case` and paths are one phrase each.
        words += word.split("-") if word.replace("-", "").isalpha() else [word]
    chosen = [word for word in words if word not in STOP_WORDS] or words
    return [Term(f'"{indexed(word)}"', _as_written(word)) for word in dict.fromkeys(chosen)]


def _as_written(word: str) -> str:
    symbols = (symbol for symbol, name in _SYMBOL_NAMES.items() if word[1:] == name.strip())
    return next((word[0] + symbol for symbol in symbols), word)

"""The part of an entry that answers a query."""

import re
import unicodedata
from collections import Counter

from echokeep.model.terms import Term

_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:ations?|ing|ies|ied|es|ed|ly|s|y|e)$")
_LEAD = 40


def _folded(text: str) -> str:
    """Lower case without accents, character for character, so that positions hold."""
    if text.isascii():
        return text.lower()
    return text.translate({ord(letter): unicodedata.normalize("NFD", letter.lower())[0] for letter in set(text)})


def _starts_word(text: str, position: int) -> bool:
    """A capital inside a name starts one too."""
    before = text[position - 1 : position]
    return not (before.isascii() and before.isalnum()) or (text[position].isupper() and before.islower())


class Snippets:
    def __init__(self, terms: list[Term]) -> None:
        stems = sorted({_SUFFIX.sub("", _folded(term.word)) for term in terms}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, stems))) if stems else None

    def of(self, content: str, width: int = 280) -> str:
        """One line: the stretch with the most distinct query words in it."""
        text = " ".join(content.split())
        if len(text) <= width:
            return text
        found = self._pattern.finditer(_folded(text)) if self._pattern else ()
        hits = [(hit.start(), hit[0]) for hit in found if _starts_word(text, hit.start())]
        inside: Counter[str] = Counter()
        best, start, left = 0, 0, 0
        for position, stem in hits:
            inside[stem] += 1
            # Matches fill half the width at most, which leaves room for what the text goes on to say.
            while position - hits[left][0] > width // 2:
                inside[hits[left][1]] -= 1
                left += 1
            if (distinct := len(+inside)) > best:
                best, start = distinct, hits[left][0]
        start = min(start, len(text) - width + _LEAD)
        start = 0 if start <= _LEAD else text.find(" ", start - _LEAD, start) + 1 or start
        end = start + width
        if end >= len(text):
            return "…" * bool(start) + text[start:]
        return "…" * bool(start) + text[start : max(text.rfind(" ", end - _LEAD, end), 0) or end] + "…"

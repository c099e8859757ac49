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
# A capital that starts a new word inside a name: getUser, S3Bucket, HTTPServer, but not IDs or E2E.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[0-9].)(?=[a-z])|(?<=[A-Z].)(?=[a-z]{2}))")
_WIDE_FORMS = re.compile("[\uff00-\uffef]+")
_CLITIC = re.compile(r"['’](?:s|ll|re|ve|d|m)$", re.IGNORECASE)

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
    phrase: str  # an expression for MATCH
    word: str  # as the user wrote it, lower-cased


def split_name(name: str) -> str:
    """`getUserById` as `get User By Id`."""
    return _HUMP.sub(lambda hump: f" {hump[0]}", name)


def _composed(text: str) -> str:
    return _WIDE_FORMS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), unicodedata.normalize("NFC", text))


def _named_symbols(text: str) -> str:
    return _LANGUAGE.sub(lambda symbol: _SYMBOL_NAMES[symbol[0]], text) if "++" in text or "#" in text else text


def _tokenizable(text: str) -> str:
    """With what FTS5's own tokenizer would get wrong put right."""
    return text if text.isascii() else _CJK_RUN.sub(lambda run: f" {' '.join(run[0])} ", text.casefold())


def indexed(text: str) -> str:
    """The text as FTS5 gets it. Deleting from the index repeats this, so a change needs `store.texts.reindex`."""
    text = _named_symbols(text if text.isascii() else _composed(text))
    # A name is there whole and in parts, so that `github` finds GitHub and `user` finds getUser.
    if _HUMP.search(text):
        text += " " + split_name(" ".join(filter(_HUMP.search, text.split())))
    return _tokenizable(text)


def terms(query: str) -> list[Term]:
    """The query's distinct terms. Stop words count only when there is nothing else."""
    query = _composed(query)
    words = [run[start : start + 2] for run in _CJK_RUN.findall(query) for start in range(max(len(run) - 1, 1))]
    for word in _WORD.findall(_named_symbols(_CJK_RUN.sub(" ", query))):
        word = _CLITIC.sub("", word).replace("’", "'")
        # `retry-budget` is two words; `DEC-0054`, `snake_case` and paths are one phrase each.
        words += word.split("-") if word.replace("-", "").isalpha() else [word]
    chosen = [word for word in words if word.lower() not in STOP_WORDS] or words
    spellings: dict[str, dict[str, None]] = {}
    for word in chosen:
        forms = (f'"{_tokenizable(form).lower()}"' for form in (word, split_name(word)))
        spellings.setdefault(word.lower(), {}).update(dict.fromkeys(forms))
    return [Term(f"({' OR '.join(forms)})", _as_written(word)) for word, forms in spellings.items()]


def _as_written(word: str) -> str:
    symbols = (symbol for symbol, name in _SYMBOL_NAMES.items() if word[1:] == name.strip())
    return next((word[0] + symbol for symbol in symbols), word)

"""Long random values with no known prefix. An id or a hash may look the same, so their form or their line decides."""

import re
from collections.abc import Iterator
from itertools import chain

from echokeep.model.secrets.named import Span
from echokeep.model.secrets.values import is_drawn, is_random

# The form that most services give their keys: a short prefix, and a long random run in both cases.
_PREFIXED = re.compile(
    r"(?<![\w+/=.-])(?!sha\d)(?:[a-z]{2,8}[_-](?=[\w-]{32})|[a-z]{2,8}_(?:secret|key|token|pat|sk)_)"
    r"([\w-]{24,}+)(?![+/=]|\.\w)"
)
# Others join an id and a secret with dots.
_DOTTED = re.compile(r"(?<![\w+/=.-])([A-Za-z0-9]{16,40}+)\.(?:[\w-]{6}\.)?[\w-]{27,}+(?![+/=]|\.\w)")
# A variable of the environment, whatever its name, that holds a long drawn value.
_VARIABLE = re.compile(r"(?<![\w-])([A-Z][A-Z0-9_]{1,60}+)=[\"']?([A-Za-z0-9][\w+/-]{19,}+={0,2})(?![^\s\"'`])")
_PUBLIC_VARIABLE = re.compile(
    r"(?:^|_)(?:ID|SID|HASH|SHA\d*|SUM|CHECKSUM|DIGEST|COMMIT|REV|PUBLIC|PUB\w*|CERT\w*|URL|PATH|DIR)(?:_|$)"
)
_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:PAT|COOKIE|PEPPER|SEED|SIGNING)$")
_ALONE = re.compile(r"""(?<![^\s"'`])([A-Za-z0-9+][\w+/-]{19,}+={0,2})(?=[.,;)]*+(?:[\s"'`]|$))""")
_AROUND = 60
_SPEAKS_OF_SECRET = re.compile(
    r"pass(?:w|phrase)|secret|token|key\b|auth(?!or\b)|cred|login|basic"
    r"|crypt|cipher|fernet|hmac|\bsign\(|\bnew \w+\(|client\(",
    re.IGNORECASE,
)
_SPEAKS_OF_PUBLIC = re.compile(r"(?i:pub(?:lic|key|lishable)|ssh-|ecdsa-|fingerprint|(?:cache|site|idempotency).?key)")
_LABEL = re.compile(
    r"(?:(?i:\bid|[_-]id|hash|sha\d*|sum|digest|name|nonce|etag|kid|cursor|(?:page|next)_?token)|Id|ID)\W{1,4}(?:is\W+)?$"
)
# Stripe and others write an id so, with a shorter random part than their keys have.
_OBJECT_ID = re.compile(r"[a-z]{2,10}[_-]")
# Hex digits are mostly a hash, but no command signs in with a hash.
_HEX_LOGIN = re.compile(r"(?:login|auth(?: \w{1,20})? -t)[ =]([0-9a-f]{32,}+)\b")
_ALNUM_MASK = bytes(ord("x") if chr(byte).isalnum() else 32 for byte in range(256))
_LONG_RUN = re.compile(b"x" * 12 + b"x*")


def drawn_secrets(text: str, long_words: str) -> Iterator[Span]:
    """`long_words` are those of the text, with spaces between. Most texts are passed over by a look at them."""
    if "=" in long_words and _VARIABLE.search(long_words):
        yield from _variables(text)
    masked = long_words.encode("ascii", "replace").translate(_ALNUM_MASK)
    if not (runs := [long_words[run.start() : run.end()][:64] for run in _LONG_RUN.finditer(masked)]):
        return
    # Most runs are names in code, which seldom have a digit.
    if any(is_drawn(run, at_least=12) for run in runs if len(run) >= 20 or not run.isalpha()):
        yield from _tokens(text)
    if any(len(run) >= 32 for run in runs):
        yield from (login.span(1) for login in _HEX_LOGIN.finditer(text))


def _tokens(text: str) -> Iterator[Span]:
    for found in chain(_PREFIXED.finditer(text), _DOTTED.finditer(text)):
        if is_drawn(found[1][:64], at_least=16) or (found.re is _DOTTED and is_drawn(found[0][:99], at_least=40)):
            yield found.span()
    for found in _ALONE.finditer(text):
        if is_drawn(found[1][:64], at_least=20) and not _OBJECT_ID.match(found[1]) and _is_called_secret(text, found):
            yield found.span(1)


def _is_called_secret(text: str, value: re.Match[str]) -> bool:
    before = text[max(0, value.start() - _AROUND) : value.start()].rpartition("\n")[2]
    line = f"{before} {text[value.end() : value.end() + _AROUND]}".partition("\n")[0]
    return bool(_SPEAKS_OF_SECRET.search(line)) and not (_SPEAKS_OF_PUBLIC.search(line) or _LABEL.search(before))


def _variables(text: str) -> Iterator[Span]:
    for found in _VARIABLE.finditer(text):
        value, is_telling = found[2][:200], _SECRET_VARIABLE.search(found[1])
        if not _PUBLIC_VARIABLE.search(found[1]) and (is_random(value) if is_telling else is_drawn(value, at_least=24)):
            yield found.span(2)

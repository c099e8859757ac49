"""What a name such as `DB_PASSWORD_PROD` or `clientSecret` says about its value."""

import re
from enum import Enum, auto
from functools import lru_cache


class Name(Enum):
    PASSWORD = auto()  # a person may have chosen it, so it can be any word
    SECRET = auto()  # the same, though the name has other meanings too
    TOKEN = auto()  # a program has drawn it
    VAGUE = auto()  # only a long random value is a secret


# Every telling name holds one of these.
STEMS = ("pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "sess", "salt", "hmac", "jwt", "mnemonic")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_KINDS = {
    Name.PASSWORD: r"\w*pass(?:wor[dt]|wd|phrase|code)"
    r"|(?:store|key|require|ssh|db|root|admin|user|smtp)pass|(?:bind|root)pw|masterauth|psk|mnemonic",
    Name.SECRET: r"\w*secret|pass|(?:db|user|admin)?pwd?",
    Name.TOKEN: r"\w*token|(?:api|access|secret|private|auth|app|master|license)key|creds?|credentials?"
    r"|o?auth|authorization|\w*sess(?:ion)?id",
    Name.VAGUE: r"\w*keys?|tokens|secrets|passwords|salt|hmac|jwt",
}
_TELLING = re.compile("|".join(f"(?P<{kind.name}>{words})" for kind, words in _KINDS.items()))
_MENTION = re.compile(
    r"(?:pass(?:wor[dt]|wd|phrase)?|pwd?|secret|token|(?:api)?key|auth|cred(?:ential)?)s?", re.IGNORECASE
)
_SECRET_KEYS = re.compile(
    r"api|access|account|private|signing|encryption|master|auth|licen[sc]e|app|client|subscription|hmac|jwt|shared|aes"
)
_NO_SECRETS = re.compile(
    r"public|pub|publishable|cache|sort|primary|foreign|partition|idempotency|object|row|lookup|host|page|next|continuation"
)
# `showPassword` and `render_pass` hold no password, though `smtp_pass` does.
_ACTIONS = re.compile(r"show|hide|forgot|reset|change|use|has|is|require|invalid|existing|pull")
_ACCOUNTS = re.compile(
    r"db|database|\w*sql|pg|postgres|mongo|redis|smtp|e?mail|s?ftp|ssh|ldap|admin|root|user|proxy|wifi|auth|app"
    r"|default|become|sudo|bind|login|mqtt|\w*mq|vpn"
)
# After a telling word, these leave the meaning as it is ...
_VARIANTS = re.compile(r"\d+|prod(?:uction)?|stag(?:e|ing)|dev|test|live|local|old|new|base|data|value|b|v|hex|plain")
# ... and these make it a name for something about a secret.
_ABOUT = re.compile(
    r"(?:file|path|dir|url|uri|endpoint|name|id|type|kind|len|length|size|count|header|env|var|field|param|label|ref|arn"
    r"|hash|hasher|digest|fingerprint|prefix|suffix|pattern|regex|re|char|format|algorithm|method|class|error|version)s?"
)


@lru_cache(maxsize=1024)
def meaning(name: str) -> Name | None:
    """None if the name does not promise a secret."""
    words = [word.lower() for word in WORD.findall(name)]
    for index in reversed(range(len(words))):
        if found := _TELLING.fullmatch(words[index]):
            return _in_context(Name[str(found.lastgroup)], words[:index], words[index], words[index + 1 :])
    return None


def _in_context(kind: Name, before: list[str], word: str, after: list[str]) -> Name | None:
    previous = before[-1] if before else ""
    if any(map(_ABOUT.fullmatch, after)):
        return None
    if kind in (Name.TOKEN, Name.VAGUE) and (_NO_SECRETS.fullmatch(previous) or word.startswith(("pub", "resource"))):
        return None
    if not all(map(_VARIANTS.fullmatch, after)):
        return Name.VAGUE
    if _ACTIONS.fullmatch(previous) or (word in ("pass", "pw") and previous and not _ACCOUNTS.fullmatch(previous)):
        return Name.TOKEN
    if word == "key" and previous == "secret":
        return Name.SECRET
    return Name.TOKEN if word == "key" and _SECRET_KEYS.fullmatch(previous) else kind


def mentions_secret(value: str) -> bool:
    """Whether a value is itself such a name, as a variable, a form's field or a label is."""
    return any(_MENTION.fullmatch(word) for word in WORD.findall(value))

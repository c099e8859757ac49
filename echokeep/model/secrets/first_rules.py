"""The first release's rules of redaction. Never change them.

An erasure is stored as the hash of a redacted text and nothing else, so it can only be recognised by redacting that
text the same way again. Nothing that these rules produce is stored.
"""

import re
from collections.abc import Iterator

from echokeep.model import private

REDACTED = "[REDACTED]"
_PRIVATE_TAG = re.compile(r"<[ \t]*+(/?)[ \t]*+private(?:[ \t]++\w++=[^<>\n]{0,200}+)?[ \t]*+>", re.IGNORECASE)

_B64 = "[A-Za-z0-9_-]"
# The lower-case literals that must be present, and the pattern. Group `secret`, if any, is what goes.
_SHAPES: list[tuple[tuple[str, ...], str]] = [
    (
        ("private key",),
        # Without its END line a key runs for as long as the lines look like one.
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:[\s>]|\\n)*+[A-Za-z0-9+/=]{16,})*+)",
    ),
    (("akia", "asia"), r"(?<![A-Z0-9])(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])"),
    (("aiza", "ya29.", "gocspx-"), rf"(?:AIza|ya29\.|GOCSPX-){_B64}{{24,}}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{20,}"),
    (("github_pat_",), r"github_pat_\w{20,}"),
    (("glpat-", "gldt-", "glrt-", "glptt-"), rf"gl(?:pat|dt|rt|ptt)-{_B64}{{16,}}"),
    (("atatt", "atbb"), r"\bAT(?:ATT|BB)[A-Za-z0-9_=-]{24,}"),
    (("xox", "xapp-"), r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{16,})"),
    (("/api/webhooks/",), r"/api/webhooks/\d+/(?P<secret>[\w-]{20,})"),
    ((":aa",), rf"(?<!\d)\d{{8,10}}:AA{_B64}{{30,}}"),
    (
        ("sk-",),
        rf"(?<![A-Za-z0-9])sk-(?:(?:ant|proj|svcacct|admin|or)-{_B64}{{16,}}|[A-Za-z0-9]{{20,}}{_B64}*)",
    ),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    (("hf_", "gsk_", "r8_", "npm_", "_v1_"), r"\b(?:hf|gsk|r8|npm|do[opr]_v1)_[A-Za-z0-9]{30,}"),
    (("xai-", "pplx-", "pypi-"), rf"\b(?:(?:xai|pplx)-[A-Za-z0-9]{{32,}}|pypi-AgE{_B64}{{30,}})"),
    (("sg.",), rf"\bSG\.{_B64}{{16,}}\.{_B64}{{16,}}"),
    (("eyj",), rf"(?<!{_B64})eyJ{_B64}{{8,}}+\.{_B64}{{8,}}+\.{_B64}*"),
    (("://",), r"://[^\s:/@]{0,200}:(?![$<{*\[])(?P<secret>[^\s/]{1,300})@"),
    (("sig=",), r"[?&]sig=(?P<secret>[\w%+/=]{20,})"),
    (
        ("bearer ", "basic "),
        r"(?i:bearer|authorization[\"']?: ?[\"']?basic) +(?=[\w.~+/-]{0,200}[0-9=])(?P<secret>[\w.~+/=-]{12,})",
    ),
]
_PATTERNS = {hint: re.compile(pattern) for hints, pattern in _SHAPES for hint in hints}

# `_ASSIGNMENT` is slow, so it runs only on text where a sign follows one of these words closely.
_KEY_WORDS = {
    word: re.compile(rf"{word}[\w-]{{0,9}}[\"'`*]{{0,3}}[ \t]{{0,8}}[:=]")
    for word in ("pass", "pwd", "secret", "token", "key", "credential")
}
_ASSIGNMENT = re.compile(
    r"(?P<key>pass(?:word|wd|phrase)|[_.-]pass|pwd|secret(?:[_-]?key(?:_base)?)?|token|credentials?"
    r"|(?:api|access|account|private|signing|encryption|master|auth|license)[_ -]?key)"
    r"[\"'`*]{0,3}[ \t]{0,8}(?P<sign>:=|=>|=(?!=)|:)(?:\*\*)?[ \t]{0,8}"
    r"(?:(?P<quote>[\"'`])(?P<quoted>(?:(?!(?P=quote)).){1,2000}+)(?P=quote)|[\"'`]?(?P<bare>[^\s\"'`]++))",
    re.IGNORECASE,
)
# A reference to a secret, or a stand-in for one.
_NOT_A_VALUE = re.compile(
    r"\$\{?[A-Za-z_]\w*\}?$|\$[({]|<.*>$|\{\{|\{\w*\}$|\[REDACTED|%[s(]|[x*.…_-]+$|[\w.]+[(\[]"
    r"|(?:self|os|process|env|config|settings|args|request|req)\."
    r"|(?:none|null|nil|true|false|undefined|str|string|required|optional|password|secret|token)$",
    re.IGNORECASE,
)
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[-_/ ][^\W\d_]+)*[.:!?)*]*")
# Most hints start a token, so they are looked for in long words only, which are a small part of any text.
# They are found in a copy with `x` for all but the spaces, which is twice as fast as splitting.
_MASK = bytes(32 if chr(byte).isspace() else ord("x") for byte in range(256))
_LONG_WORD = re.compile(b"x" * 15 + b"x*")
_LOOSE_HINTS = (*_KEY_WORDS, "private key", "://", "bearer ", "basic ")
_TOKEN_HINTS = tuple(hint for hint in _PATTERNS if hint not in _LOOSE_HINTS)


def _assigned_secrets(text: str) -> Iterator[tuple[int, int]]:
    for match in _ASSIGNMENT.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        value = match[group] if match["quoted"] else match[group].rstrip(",;")
        is_password = "pass" in match["key"].lower() or match["key"].lower() == "pwd"
        if len(value) < (4 if is_password else 8) or _NOT_A_VALUE.match(value):
            continue
        end = match.start(group) + len(value)
        # "The token: rotate it daily" is prose; "password: swordfish" at the end of a line is not.
        in_prose = match["sign"] == ":" and match["quote"] in (None, "`") and _PLAIN_WORDS.fullmatch(value)
        ends_line = text[match.end() : match.end() + 1] in ("", "\n") and value[-1].isalpha()
        if not in_prose or (ends_line and is_password) or (value.isalpha() and len(value) >= 20):
            yield match.start(group), end


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets are, in order and without overlaps."""
    lowered = text.lower()
    hints = [hint for hint in _LOOSE_HINTS if hint in lowered]
    masked = lowered.encode("ascii", "replace").translate(_MASK)
    if long_words := " ".join([lowered[word.start() : word.end()] for word in _LONG_WORD.finditer(masked)]):
        hints += [hint for hint in _TOKEN_HINTS if hint in long_words]
    if not hints:
        return []
    spans = [
        match.span("secret" if "secret" in pattern.groupindex else 0)
        for pattern in {_PATTERNS[hint] for hint in hints if hint in _PATTERNS}
        for match in pattern.finditer(text)
    ]
    if any(_KEY_WORDS[hint].search(lowered) for hint in hints if hint in _KEY_WORDS):
        spans += _assigned_secrets(text)
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def strip_private(text: str) -> str:
    return private.strip_private(text, _PRIVATE_TAG)


def may_alter(text: str) -> bool:
    """Quickly, and only for a text in which today's rules find nothing: they know every token that these do."""
    lowered = text.lower()
    if ("@" in text and "://" in text) or any(hint in lowered for hint in ("-----begin", "bearer ", "xxxxxx")):
        return True
    if ":" not in text and "=" not in text:
        return False
    return "basic " in lowered or any(word in lowered and key.search(lowered) for word, key in _KEY_WORDS.items())


def redact(text: str) -> str:
    kept, position = [], 0
    for start, end in secret_spans(text):
        kept += [text[position:start], REDACTED]
        position = end
    return "".join([*kept, text[position:]])

"""Secrets that are known by their own shape, or by their place in a header.

Every pattern is anchored on a literal and runs in linear time.
"""

import re
from collections.abc import Iterator

from echokeep.model.secrets.drawn import drawn_secrets
from echokeep.model.secrets.named import Span
from echokeep.model.secrets.values import is_random, is_reference

_B64 = "[A-Za-z0-9_-]"
# Without its END line a key runs for as long as the lines look like one.
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
    r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:[\s>]|\\n)*+[A-Za-z0-9+/=]{16,})++)"
)
# The lower-case literals that must be present, and the pattern. Group `secret`, if any, is what goes.
_SHAPES: list[tuple[tuple[str, ...], str]] = [
    # The secret half of an AWS key has no shape, but it may follow the other half.
    (("akia", "asia"), r"(?<![A-Z0-9])A[KS]IA[A-Z0-9]{16}(?![A-Z0-9])(?:[ ,:]{1,3}[A-Za-z0-9+/]{40}(?![\w+/]))?"),
    (("1//0",), rf"(?<![\w/])1//0{_B64}{{40,}}"),
    (("eaa",), r"(?<![\w+/])EAA[A-Za-z0-9]{90,}+(?![+/=])"),
    (("aiza", "ya29.", "gocspx-"), rf"(?:AIza|ya29\.|GOCSPX-){_B64}{{24,}}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{20,}"),
    (("github_pat_",), r"github_pat_\w{20,}"),
    (("glpat-", "gldt-", "glrt-", "glptt-"), rf"gl(?:pat|dt|rt|ptt)-{_B64}{{16,}}"),
    (("atatt", "atbb"), r"\bAT(?:ATT|BB)[A-Za-z0-9_=-]{24,}"),
    (("xox", "xapp-"), r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{16,})"),
    (("/incomingwebhook/",), r"/IncomingWebhook/(?P<secret>[0-9a-f]{32})"),
    (("infura.io/", "alchemy.com/"), r"(?:infura\.io|alchemy\.com)(?:/ws)?/v\d/(?P<secret>[\w-]{32})\b"),
    (("code=", "appid="), r"[?&](?:code|appid)=(?P<secret>(?=[A-Za-z_-]{0,30}\d)[\w%/-]{32,}={0,2})"),
    (("/api/webhooks/",), r"/api/webhooks/\d+/(?P<secret>[\w-]{20,})"),
    ((":aa",), rf"(?<!\d)\d{{8,10}}:AA{_B64}{{30,}}"),
    (
        ("sk-",),
        rf"(?<![A-Za-z0-9])sk-(?:(?:ant|proj|svcacct|admin|or)-{_B64}{{16,}}|[A-Za-z0-9]{{20,}}{_B64}*)",
    ),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    (("hf_", "gsk_", "r8_", "npm_", "_v1_"), r"\b(?:hf|gsk|r8|npm|do[opr]_v1)_[A-Za-z0-9]{30,}"),
    (("xai-", "pplx-", "pypi-"), rf"\b(?:(?:xai|pplx)-[A-Za-z0-9]{{32,}}|pypi-AgE{_B64}{{30,}})"),
    (("lsv2_", "pul-"), r"\b(?:lsv2_(?:pt|sk)_|pul-)[0-9a-f_]{40,}"),
    (("sg.",), rf"\bSG\.{_B64}{{16,}}\.{_B64}{{16,}}"),
    (("eyj",), rf"(?<!{_B64})eyJ{_B64}{{8,}}+\.{_B64}{{8,}}+\.{_B64}*"),
    (("sig=",), r"[?&]sig=(?P<secret>[\w%+/=]{20,})"),
    (("signature=",), r"[?&](?:X-Amz-|X-Goog-)?Signature=(?P<secret>[\w%+/=]{20,})"),
    (("age-secret-key-",), r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    (("hvs.", "hvb.", "dp.", ".atlasv1."), rf"(?:\bhv[sb]|\bdp\.(?:pt|st|sa|ct)|\.atlasv1)\.{_B64}{{24,}}"),
    (("dapi", "shpat_", "shpss_", "shpca_", "key-"), r"\b(?:dapi|shp(?:at|ss|ca)_|(?<!-)key-)[0-9a-f]{32}\b"),
    (
        ("sq0", "pmak-", "nrak-", "dckr_pat_", "lin_api_", "sntry", "glsa_", "sbp_", "tskey-", "nvapi-", "xkeysib-"),
        rf"\b(?:sq0(?:atp|csp)-|PMAK-|NRAK-|dckr_pat_|lin_api_|sntry[su]_|glsa_|sbp_|tskey-|nvapi-|xkeysib-){_B64}{{20,}}",
    ),
]
_PATTERNS = {hint: pattern for hints, pattern in _SHAPES for hint in hints}
# The hints are looked for in long words only, which are a small part of any text.
# Those are found in a copy with `x` for all but the spaces, which is twice as fast as splitting.
_MASK = bytes(32 if chr(byte).isspace() else ord("x") for byte in range(256))
_LONG_WORD = re.compile(b"x" * 15 + b"x*")

_COOKIES = re.compile(r"cookie\\?[\"']?[: ] ?[\"']?([^\n\"'`]{1,4000})")
_COOKIE_VALUE = re.compile(r"=([^\s;]{16,})")
_BEARER = re.compile(r"bearer +([\w.~+/=-]{12,})")


def shaped_secrets(text: str, lowered: str) -> Iterator[Span]:
    """`lowered` is the text in lower case, with every character in its place."""
    masked = lowered.encode().translate(_MASK)
    if long_words := [text[word.start() : word.end()] for word in _LONG_WORD.finditer(masked)]:
        yield from _in_long_words(text, " ".join(long_words))
    if "private key" in lowered:
        yield from _tokens(text, {_PRIVATE_KEY})
    if "bearer " in lowered:
        yield from (found.span(1) for found in _BEARER.finditer(lowered) if _is_token(text[slice(*found.span(1))]))
    if "cookie" in lowered:
        for header in _COOKIES.finditer(lowered):
            yield from (found.span(1) for found in _COOKIE_VALUE.finditer(text, *header.span(1)) if _is_token(found[1]))


def _in_long_words(text: str, words: str) -> Iterator[Span]:
    lowered = words.lower()
    yield from _tokens(text, {_PATTERNS[hint] for hint in filter(lowered.__contains__, _PATTERNS)})
    yield from drawn_secrets(text, words)


def _is_token(value: str) -> bool:
    return not is_reference(value[:200]) and (is_random(value[:200]) or sum(map(str.isdigit, value)) >= 3)


def _tokens(text: str, patterns: set[str]) -> Iterator[Span]:
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            if "xxxxxx" not in found[0].lower():
                yield found.span("secret" if "secret" in found.re.groupindex else 0)

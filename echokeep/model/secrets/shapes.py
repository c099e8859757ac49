"""Secrets that are known by their own shape, or by their place in a URL or a command.

Every pattern is anchored on a literal and runs in linear time.
"""

import re
from collections.abc import Iterator

from echokeep.model.secrets.named import Span, judged
from echokeep.model.secrets.names import Name
from echokeep.model.secrets.values import Setting, is_drawn, is_random, is_reference

_B64 = "[A-Za-z0-9_-]"
# The lower-case literals that must be present, and the pattern. Group `secret`, if any, is what goes.
_SHAPES: list[tuple[tuple[str, ...], str]] = [
    (
        ("-----begin",),
        # Without its END line a key runs for as long as the lines look like one.
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
        r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:[\s>]|\\n)*+[A-Za-z0-9+/=]{16,})++)",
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
_PATTERNS = {hint: re.compile(pattern) for hints, pattern in _SHAPES for hint in hints}
# The form that most services give their keys: a short prefix, and a long random run in both cases.
_PREFIXED = re.compile(
    r"(?<![\w+/=.-])[a-z]{2,8}[_-](?=[a-z0-9]{0,30}[A-Z])(?=[A-Z0-9]{0,30}[a-z])([A-Za-z0-9]{32,}+)(?![\w+/=-])"
)
# A variable of the environment, whatever its name, that holds a long drawn value.
_VARIABLE = re.compile(r"(?<![\w-])([A-Z][A-Z0-9_]{1,60}+)=[\"']?([A-Za-z0-9][\w+/-]{23,}+={0,2})(?![^\s\"'`])")
_PUBLIC_VARIABLE = re.compile(
    r"(?:^|_)(?:ID|SID|HASH|SHA\d*|SUM|CHECKSUM|DIGEST|COMMIT|REV|PUBLIC|PUB\w*|CERT\w*|URL|PATH|DIR)(?:_|$)"
)
# The hints are looked for in long words only, which are a small part of any text.
# Those are found in a copy with `x` for all but the spaces, which is twice as fast as splitting.
_MASK = bytes(32 if chr(byte).isspace() else ord("x") for byte in range(256))
_ALNUM_MASK = bytes(ord("x") if chr(byte).isalnum() else 32 for byte in range(256))
_LONG_WORD = re.compile(b"x" * 15 + b"x*")

_URL_LOGIN = re.compile(
    r"://(?P<user>[^\s:/@]{0,200}+(?:@[\w.-]{1,100}+(?=:))?)(?::(?P<secret>[^\s\"'`<>]{1,300}))?@(?!sha\d+:)(?=[\w\[$<{(/])"
)
_PORT = re.compile(r"\d{1,5}[/?#,)\]]")
_ARGUMENT = r"""(?:'(?P<single>[^'\n]{1,200})'|"(?P<double>[^"\n]{1,200})"|(?P<bare>[^\s"'`-][^\s"'`]{0,200}))"""
_OPTIONS = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
# A literal that must be present, and what comes before the password.
_LEADS = {
    "curl": rf"curl\b{_OPTIONS}\s(?:-[a-zA-Z]{{0,4}}u|--(?:proxy-)?user)[ =]?[\"']?[^\s:\"']{{0,100}}:",
    "mysql": rf"mysql\w{{0,8}} (?:{_OPTIONS}\s)?-p",
    "mariadb": rf"mariadb[\w-]{{0,8}} (?:{_OPTIONS}\s)?-p",
    "sshpass": r"sshpass -p ?",
    " login ": rf"(?:docker|podman|az|oc|cf|registry) login (?:{_OPTIONS}\s)?-p ",
    "mongo": rf"mongo(?:sh|dump|restore|export|import)? (?:{_OPTIONS}\s)?-p ",
    "redis-cli": rf"redis-cli (?:{_OPTIONS}\s)?-a ",
    "sqlcmd": rf"sqlcmd (?:{_OPTIONS}\s)?-P ?",
    "ldap": rf"ldap(?:search|add|modify|whoami) (?:{_OPTIONS}\s)?-w ",
    "htpasswd": r"htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} ",
    "identified ": r"(?:IDENTIFIED|(?<=['`] )identified) (?i:(?:with \w{1,40} )?by) (?=['\"])",
    "auth": r"""[aA]uth ?[=(]\(?["'][^"'\n]{1,100}["'], ?(?=["'])""",
    "credential(": r"""Credential\(["'][^"'\n]{1,100}["'], ?(?=["'])""",
    "getconnection(": r"""getConnection\([^,\n]{1,200}, ?[^,\n]{1,100}, ?(?=["'])""",
    "sqlplus ": r"sqlplus (?:-\w )?\w{1,60}/",
    "securestring": r"""ConvertTo-SecureString (?:-String )?(?=["'])""",
    "login(": r"""login\(["'][^"'\n]{1,100}["'], ?(?=["'])""",
}
_COMMANDS = {hint: re.compile(lead + _ARGUMENT) for hint, lead in _LEADS.items()} | {
    "-stdin": re.compile(rf"echo (?:-n )?{_ARGUMENT} ?\|{_OPTIONS}--password-stdin"),
    "chpasswd": re.compile(r"""echo ["']?\w{1,60}:(?P<bare>[^\s"']{1,100})["']? ?\| ?(?:sudo )?chpasswd"""),
    "@tcp(": re.compile(r"(?<=\w):(?P<bare>[^\s:\"'`]{1,100})@tcp\("),
}
_WITHOUT_OPTIONS = ("identified ", "auth", "credential(", "getconnection(", "sqlplus ", "login(", "chpasswd", "@tcp(")
_COOKIES = re.compile(r"cookie\\?[\"']?[: ] ?[\"']?([^\n\"'`]{1,4000})")
_COOKIE_VALUE = re.compile(r"=([^\s;]{16,})")
_BEARER = re.compile(r"bearer +([\w.~+/=-]{12,})")


def shaped_secrets(text: str, lowered: str) -> Iterator[Span]:
    """`lowered` is the text in lower case, with every character in its place."""
    masked = lowered.encode().translate(_MASK)
    if long_words := [text[word.start() : word.end()] for word in _LONG_WORD.finditer(masked)]:
        yield from _in_long_words(text, " ".join(long_words))
    if "private key" in lowered:
        yield from _tokens(text, {_PATTERNS["-----begin"]})
    if "@" in text:
        yield from _url_logins(text)
    if "bearer " in lowered:
        yield from (found.span(1) for found in _BEARER.finditer(lowered) if _is_token(text[slice(*found.span(1))]))
    if "cookie" in lowered:
        for header in _COOKIES.finditer(lowered):
            yield from (found.span(1) for found in _COOKIE_VALUE.finditer(text, *header.span(1)) if _is_token(found[1]))
    for hint in [hint for hint in (_COMMANDS if " -" in text else _WITHOUT_OPTIONS) if hint in lowered]:
        for found in _COMMANDS[hint].finditer(text):
            setting = Setting.SHELL if found.lastgroup == "bare" else Setting.QUOTED
            if span := judged(text, found.span(str(found.lastgroup)), Name.PASSWORD, setting):
                yield span


def _in_long_words(text: str, words: str) -> Iterator[Span]:
    lowered = words.lower()
    yield from _tokens(text, {pattern for hint, pattern in _PATTERNS.items() if hint in lowered})
    if b"x" * 32 in words.encode("ascii", "replace").translate(_ALNUM_MASK):
        yield from (found.span() for found in _PREFIXED.finditer(text) if is_random(found[1][:64]))
    if "=" in words and _VARIABLE.search(words):
        yield from _variables(text)


def _variables(text: str) -> Iterator[Span]:
    for found in _VARIABLE.finditer(text):
        if not _PUBLIC_VARIABLE.search(found[1]) and is_drawn(found[2][:200], at_least=24):
            yield found.span(2)


def _is_token(value: str) -> bool:
    return not is_reference(value[:200]) and (is_random(value[:200]) or sum(map(str.isdigit, value)) >= 3)


def _tokens(text: str, patterns: set[re.Pattern[str]]) -> Iterator[Span]:
    for pattern in patterns:
        for found in pattern.finditer(text):
            if "xxxxxx" not in found[0].lower():
                yield found.span("secret" if "secret" in pattern.groupindex else 0)


def _url_logins(text: str) -> Iterator[Span]:
    for found in _URL_LOGIN.finditer(text):
        secret = found["secret"]
        if not secret or secret == "x-oauth-basic":
            if is_random(found["user"], at_least=20):
                yield found.span("user")
            continue
        # The pattern runs to the last `@`, but one in the path or the query is no part of the password.
        if first := re.match(r"(.+?)@[\w.:-]+[/?,]", secret):
            secret = first[1]
        is_path = _PORT.match(secret) or ("/" in secret and not is_random(secret, at_least=6))
        is_path = is_path and not is_drawn(secret.rpartition("/")[2], at_least=12)
        if not (is_path or is_reference(secret) or re.fullmatch(r"(?i:pass(?:word|wd)?|pwd?|secret|token)", secret)):
            yield found.start("secret"), found.start("secret") + len(secret)

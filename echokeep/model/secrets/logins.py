"""Passwords that are known by their place: in a URL, a command or a call, or beside a user's name.

Every pattern is anchored on a literal and runs in linear time.
"""

import re
from collections.abc import Iterator

from echokeep.model.secrets.named import Span, judged
from echokeep.model.secrets.names import Name
from echokeep.model.secrets.values import Setting, is_drawn, is_random, is_reference, looks_like_password

_URL_LOGIN = re.compile(
    r"://(?P<user>[^\s:/@]{0,200}+(?:@[\w.-]{1,100}+(?=:))?)(?::(?P<secret>[^\s\"'`<>]{1,300}))?@(?!sha\d+:)(?=[\w\[$<{(/])"
)
_PORT = re.compile(r"\d{1,5}[/?#,)\]]")
_ARGUMENT = r"""(?:'(?P<single>[^'\n]{1,200})'|"(?P<double>[^"\n]{1,200})"|(?P<bare>[^\s"'`-][^\s"'`]{0,200}))"""
_OPTIONS = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
_STRING = r"""["'][^"'\n]{1,100}["']"""
_BEFORE_STRING = r"""(?=["'])"""
# Each table has a lower-case literal that must be present, and a pattern whose last group to match is the password.
# Few texts need any of them, so they are compiled on first use.
_IN_OPTIONS = {
    "curl": rf"curl\b{_OPTIONS}\s(?:-[a-zA-Z]{{0,4}}u|--(?:proxy-)?user)[ =]?[\"']?[^\s:\"']{{0,100}}:" + _ARGUMENT,
    "mysql": rf"mysql\w{{0,8}} (?:{_OPTIONS}\s)?-p" + _ARGUMENT,
    "mariadb": rf"mariadb[\w-]{{0,8}} (?:{_OPTIONS}\s)?-p" + _ARGUMENT,
    "sshpass": r"sshpass -p ?" + _ARGUMENT,
    " login ": rf"(?:docker|podman|az|oc|cf|registry) login (?:{_OPTIONS}\s)?-p " + _ARGUMENT,
    "mongo": rf"mongo(?:sh|dump|restore|export|import)? (?:{_OPTIONS}\s)?-p " + _ARGUMENT,
    "redis-cli": rf"redis-cli (?:{_OPTIONS}\s)?-a " + _ARGUMENT,
    "sqlcmd": rf"sqlcmd (?:{_OPTIONS}\s)?-P ?" + _ARGUMENT,
    "ldap": rf"ldap(?:search|add|modify|whoami) (?:{_OPTIONS}\s)?-w " + _ARGUMENT,
    "htpasswd": r"htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} " + _ARGUMENT,
    "zip ": rf"zip (?:{_OPTIONS}\s)?-P " + _ARGUMENT,
    "7z ": rf"7z (?:{_OPTIONS}\s)?-p" + _ARGUMENT,
    "openssl enc": rf"openssl enc (?:{_OPTIONS}\s)?-k " + _ARGUMENT,
    "ssh-keygen": rf"ssh-keygen (?:{_OPTIONS}\s)?-[NP] " + _ARGUMENT,
    "keychain ": r"(?:unlock|create)-keychain -p " + _ARGUMENT,
    "nuget push": rf"nuget push (?:{_OPTIONS}\s)?-k " + _ARGUMENT,
    "echo ": rf"echo (?:-n )?{_ARGUMENT} ?\|(?: ?sudo -S|{_OPTIONS}--password-stdin)",
}
_IN_CALLS = {
    "auth": rf"uth(?<=[aA]uth) ?[=(]\(?{_STRING}, ?{_BEFORE_STRING}" + _ARGUMENT,
    "credential": rf"Credentials?\({_STRING}, ?{_BEFORE_STRING}" + _ARGUMENT,
    "getconnection(": rf"getConnection\([^,\n]{{1,200}}, ?[^,\n]{{1,100}}, ?{_BEFORE_STRING}" + _ARGUMENT,
    "basic(": rf"[bB]asic\({_STRING}, ?{_BEFORE_STRING}" + _ARGUMENT,
    "totp(": rf"TOTP\({_BEFORE_STRING}" + _ARGUMENT,
    "login(": rf"login\({_STRING}, ?{_BEFORE_STRING}" + _ARGUMENT,
}
_IN_STATEMENTS = {
    "identified ": r"(?:IDENTIFIED|identified(?<=['`] identified)) (?i:(?:with \w{1,40} )?by) (?!PASSWORD|RANDOM)"
    + _ARGUMENT,
    "sqlplus ": r"sqlplus (?:-\w )?\w{1,60}/" + _ARGUMENT,
    "securestring": rf"ConvertTo-SecureString (?:-String )?{_BEFORE_STRING}" + _ARGUMENT,
    "chpasswd": r"""echo ["']?\w{1,60}:(?P<bare>[^\s"']{1,100})["']? ?\| ?(?:sudo )?chpasswd""",
    "@": r"(?<=\w):(?P<bare>[^\s:\"'`]{1,100})@tcp\(",
}
_CALL = re.compile(r"""\((?:["']|[\w.]++,)""")
# A made-up password has a digit beside a letter or a sign. In a copy with `a` for those and `0` for digits, that is a
# quick search.
_MASK = bytes(
    48 if byte in b"0123456789" else 97 if chr(byte).isalpha() or byte in b"_!@#$%^&*" else 32 for byte in range(256)
)
_DIGIT_IN_WORD = re.compile(b"0(?:a|(?<=a0))")
_WORD = r"""[`"']?([^\s"'`,;()]{6,100}[^\s"'`,;().])"""
_USER_ENDS = r"""[`"']?(?: / |[:%]|, ?(?=["']))"""
# Other things stand in these places too, so the value itself must look like a password.
_MAYBE = {
    "admin": rf"admin(?<!/admin)(?:{_USER_ENDS}|(?<=: admin)/){_WORD}",
    "root": rf"root(?<!/root){_USER_ENDS}{_WORD}",
    " -u ": rf" -[uU] (?:\S{{1,100}} -[pP] |\w{{1,60}}[,%]){_WORD}",
    " /p": rf" /p(?:ass(?:word)?)?[: ]{_WORD}",
    " -p ": rf" -[pP] (?=\S{{0,40}}[!#%^*]){_WORD}",
    "password for": rf"(?i:password for) \S{{1,200}} ?[=:] ?{_WORD}",
    "auth=": rf"AUTH=\w{{1,60}}[:/]{_WORD}",
    "user ": rf"user (?:(?<=net user )|(?<=add_user )|(?<=adduser ))\S{{1,60}} {_WORD}",
    " password": rf"(?<!\S){_WORD}[`\"']? [ai]s (?:the|my|our|your) (?:\w{{1,20}} )?password",
    "in with ": rf"in with \S{{1,60}} and {_WORD}",
    ":5432:": rf":5432:[\w*-]{{1,63}}:[\w*-]{{1,63}}:{_WORD}",
}
# As in "Sign in with ana / Summer2031!".
_AFTER_SLASH = re.compile(rf" / {_WORD}")
_ACCOUNT = re.compile(
    r"(?:@|(?:log ?in|sign in|account|cred\w*|user)(?:[^\n/]*(?::| as| with| is| are))? [`*]*)[\w.-]+[`*]*$"
)


def login_secrets(text: str, lowered: str) -> Iterator[Span]:
    """`lowered` is the text in lower case, with every character in its place."""
    # This runs on every text, so a table is passed over unless the text has what all its patterns need.
    patterns = [_IN_STATEMENTS[hint] for hint in _IN_STATEMENTS if hint in lowered]
    if " -" in text:
        patterns += [_IN_OPTIONS[hint] for hint in _IN_OPTIONS if hint in lowered]
    if "(" in text and _CALL.search(text):
        patterns += [_IN_CALLS[hint] for hint in _IN_CALLS if hint in lowered]
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            setting = Setting.SHELL if found.lastgroup == "bare" else Setting.QUOTED
            if span := judged(text, found.span(str(found.lastgroup)), Name.PASSWORD, setting):
                yield span
    if "@" in text:
        yield from _url_logins(text)
    if _DIGIT_IN_WORD.search(lowered.encode().translate(_MASK)):
        yield from _likely_passwords(text, lowered)


def _likely_passwords(text: str, lowered: str) -> Iterator[Span]:
    for hint in filter(lowered.__contains__, _MAYBE):
        yield from (found.span(1) for found in re.finditer(_MAYBE[hint], text) if looks_like_password(found[1]))
    for found in _AFTER_SLASH.finditer(text):
        if _ACCOUNT.search(lowered, max(0, found.start() - 60), found.start()) and looks_like_password(found[1]):
            yield found.span(1)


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

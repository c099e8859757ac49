"""Judging a value by what it is: random, a stand-in, a reference, a path, an expression or plain words."""

import re
from enum import IntEnum
from itertools import pairwise

from echokeep.model.secrets.names import Name, mentions_secret


class Setting(IntEnum):
    """How a value is written. The higher, the surer it is that this is the value itself."""

    LOOSE = 0  # after the name, in a sentence or a table
    CODE = 1  # unquoted, where a variable could stand
    LINE = 2  # unquoted, and all that a line of a configuration file holds
    SHELL = 3  # unquoted, where no variable could stand without a `$`
    QUOTED = 4


# For each letter, those that follow it in 96% of the letter pairs of English words and of names in code.
_FOLLOWERS = (
    "abcdfgiklmnprstuvwxy baceijlorsuy cacehiklmorstuy dabdefilnoprstu eabcdefgiklmnopqrstvwxy faefilorstu"
    " gaeghilnorsu haeiort iabcdefglmnoprstvxz jsu kaeils lacdeilopstuy mabdeimopstu nacdefgiklnopstuv"
    " oabcdfgiklmnoprstuvw padefhiloprstuy qu rabcdefgiklmnoprstuvy sacefghiklmnoprstuy tabcdefhilmnoprstuwy"
    " uabcdefgilmnoprst vaeio waehinors xceipt yeinpst ze"
)
_USUAL_PAIRS = frozenset(letters[0] + follower for letters in _FOLLOWERS.split() for follower in letters[1:])
# Names in code stay near 0.15, and random text is near 0.65.
_RANDOM_FROM = 0.4
_ALMOST_RANDOM_FROM = 0.3
_SURELY_RANDOM_FROM = 0.45
_RUN = re.compile(r"[A-Za-z0-9]+")
_ALGORITHM = re.compile(r"(?:SHA|Sha|AES|Aes)(?:128|256|384|512)")
_HEX = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{8}[0-9a-f-]*", re.IGNORECASE)

_STAND_IN = re.compile(
    r"\[?REDACTED|<[^<>]*(?:>|$)|\[[a-z _-]+\]|![a-z]+$|(.)\1*$|.*(?:\.\.\.|…|\*\*\*|xxxx)"
    r"|(?:.*[-_ ])?(?:your|example|placeholder|dummy|fake|sample|insert|replace)(?:[-_ ]|$)|.*[-_ ]here$",
    re.IGNORECASE,
)
_TEMPLATE = re.compile(r"[$#%]\{[\w{ ]|\$\([a-z(A-Z]|\{\{|\{[\w.\[\]'\"()]*\}|%\(\w+\)|^%[sdrvq]\b|^%\w+%$|^\$\d\b")
_VARIABLE = re.compile(r"\\?\$(?:env:)?[A-Za-z_]\w*+(?![^-./:\[])")
_PATH = re.compile(
    r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w.@~/\\ *-]*$|[\w./-]+\.(?:pem|key|json|txt|ya?ml|p12|env|crt|pub)$"
)
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://|arn:|urn:")
_VERSION = re.compile(r"(?:^[~^>=v]*|[-@])\d+\.\d+\.\d+(?:$|-[a-z])")
_IDENTIFIER = r"[A-Za-z_$][\w$]*+"
_EXPRESSION = re.compile(
    rf"[-&*@:!(\[{{]*+(?P<head>{_IDENTIFIER}(?:(?:[?!]?\.|::|->){_IDENTIFIER})*+)(?P<rest>!?[(\[<{{].*|[?!)\]}}>,;:]*)$"
)
_TECHNICAL = re.compile(
    r"(?:sha|md|aes|rsa|base|utf|u?int|float|argon|pbkdf|oauth|hs|rs|x|v|arg|value|param|str|field)-?\d+[a-z-]*|\d+-?[a-z]+",
    re.IGNORECASE,
)
# A regular expression, or a form's rules such as `required|min:8`.
_RULE = re.compile(r"\\[bdswx]|\(\?|\[[\w^]-|\.[*+]|^[a-z]{4,}\|[a-z]{3}")
_SIGN = re.compile(r"[!@#$%^&*]")
_NO_PASSWORDS = frozenset(
    """none null nil true false undefined yes on off str string bytes bool boolean int number text any object char
    varchar required optional empty unset hidden default auto await async new lambda function self this value values
    input data result results response answer plain plaintext hashed encrypted encoded decoded raw args kwargs config
    options params settings prompt enabled disabled inherit include omit read write unknown missing invalid incorrect
    bcrypt scrypt minimum username wrong expired unchanged""".split()  # noqa: SIM905
)
_SENTENCE_WORDS = frozenset(
    """a an the is are was be to of for in on at by or and not no if it as with from that this must should can will
    has have use used see never always only when your you""".split()  # noqa: SIM905
)


def _is_odd(first: str, second: str) -> bool:
    if first.isdigit() or second.isdigit() or (first.islower() and second.isupper()):
        return True
    return (first + second).lower() not in _USUAL_PAIRS


def is_random(value: str, *, at_least: int = 8, odd: float = _RANDOM_FROM) -> bool:
    """Whether its neighbouring characters are unlike those of words, as in anything that a program has drawn."""
    if len(value) < at_least:
        return False
    if _HEX.fullmatch(value):
        return True
    pairs = [pair for run in _RUN.findall(value) for pair in pairwise(run) if not "".join(pair).isdigit()]
    return len(pairs) >= at_least // 2 and sum(_is_odd(*pair) for pair in pairs) >= odd * len(pairs)


def is_drawn(value: str, *, at_least: int) -> bool:
    """Whether it is random beyond doubt, and no hash or id: it mixes both cases, and is far from any words."""
    is_mixed = not (value.islower() or value.isupper() or value.isdigit())
    return is_mixed and not _ALGORITHM.search(value) and is_random(value, at_least=at_least, odd=_SURELY_RANDOM_FROM)


def is_reference(value: str) -> bool:
    """Whether it only stands for a secret, or says where one is."""
    if _STAND_IN.match(value) or _TEMPLATE.search(value) or _ADDRESS.match(value) or _VERSION.search(value):
        return True
    if variable := _VARIABLE.match(value):
        return variable[0].isupper() or not is_random(variable[0])
    return bool(_PATH.match(value)) and not is_random(value, at_least=16)


def _is_drawn_with_signs(value: str) -> bool:
    """Brackets and signs that would mark a template or an expression may be part of a drawn value."""
    drawn = sum(len(run) for run in _RUN.findall(value) if is_drawn(run, at_least=8))
    return drawn >= max(8, len(value) // 4) and not (_ADDRESS.match(value) or _PATH.match(value))


def _is_expression(value: str) -> bool:
    found = _EXPRESSION.match(value)
    if not found:
        return value[0] in "([{" and not is_random(value)
    head, rest = found["head"], found["rest"]
    if rest.startswith("()"):
        return True
    if rest.lstrip("!")[:1] in ("(", "[", "<", "{"):
        return not any(is_random(run, at_least=10) for run in _RUN.findall(value)) and not is_random(head, at_least=6)
    return not head.isidentifier() and not is_random(head, at_least=14)


def _is_made_up(value: str) -> bool:
    """Like the passwords that people think of: letters with digits or signs, and no name or version."""
    if _TECHNICAL.fullmatch(value):
        return False
    is_name = "/" in value or "." in value or ("_" in value and not re.match(r"[A-Z][a-z]|.*[!@#%^]", value))
    return bool(re.search(r"[A-Za-z]", value) and (re.search(r"\d", value) or _SIGN.search(value))) and not is_name


def looks_like_password(value: str) -> bool:
    """Whether it would be taken for one with no name beside it, as `Summer2031!` would and `page2` would not."""
    if len(value) < 7 or re.search(r"[\s=:]", value) or is_reference(value) or _is_expression(value):
        return False
    if is_drawn(value, at_least=12):
        return True
    is_plain = not (_SIGN.search(value) or re.search(r"[a-z]\d\d+$|^[A-Z]\w{7,}[a-z]\d$", value)) or re.fullmatch(
        r"[a-z\d]+-.*", value
    )
    return _is_made_up(value) and bool(re.search(r"\d", value)) and not is_plain


def _is_phrase(value: str) -> bool:
    words = value.split()
    plain = all(word.isalnum() for word in words) and len(words) <= 24 and (value[0].islower() or value.istitle())
    is_about_one = "password" in value.lower() or words[0].lower() in _NO_PASSWORDS
    return plain and _SENTENCE_WORDS.isdisjoint(value.lower().split()) and not is_about_one


def _is_password(value: str, name: Name, setting: Setting) -> bool:
    """For a value that is not random."""
    if len(value) < 4 or value.lower() in _NO_PASSWORDS or not re.search(r"\w\w", value):
        return False
    has_digit = any(char.isdigit() for char in value)
    is_literal = setting >= Setting.SHELL and (name is Name.PASSWORD or value[-1].isdigit())
    if mentions_secret(value) and not (has_digit and is_literal) and not re.search(r"\d(?:\d$|!)", value):
        return False
    if name is Name.SECRET and re.fullmatch(r"[a-z]+(?:-[a-z]+)+-v\d+", value):
        return False  # what a vault calls it
    if setting < Setting.SHELL and _TECHNICAL.fullmatch(value):
        return False
    if setting >= Setting.SHELL:
        is_constant = re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)
        return not is_constant and (name is Name.PASSWORD or has_digit or value.isalpha())
    if len(value) >= 6 and _is_made_up(value):
        is_sure = has_digit and "=" not in value and name is Name.PASSWORD
        return setting > Setting.LOOSE or is_sure or looks_like_password(value)
    one_word = value.isalnum() and (value.islower() or value.isdigit())
    return setting is Setting.LINE and name is Name.PASSWORD and len(value) >= 6 and (one_word or "-" in value)


def is_secret(value: str, name: Name, setting: Setting) -> bool:
    """Whether a value that stands under such a name, written so, is a secret."""
    if name is not Name.VAGUE and setting >= Setting.SHELL and _is_drawn_with_signs(value):
        return True
    if len(value) < 4 or is_reference(value) or _RULE.search(value) or value.startswith("--"):
        return False
    if setting is not Setting.QUOTED and _is_expression(value):
        return False
    if " " in value:
        return name is Name.PASSWORD and _is_phrase(value)
    if name is Name.VAGUE:
        if setting is Setting.LOOSE:
            return is_drawn(value, at_least=16) and not re.search("[:.]", value)
        is_in_parts = not re.search(r"[A-Za-z0-9]{10}", value) and len(set(_SIGN.findall(value))) < 2
        is_plain = ":" in value or "abcdefgh" in value.lower() or is_in_parts
        return not is_plain and is_random(value, at_least=20 if _HEX.fullmatch(value) else 16)
    if is_random(value, at_least=12 if setting <= Setting.CODE else 8):
        return setting > Setting.CODE or not re.fullmatch(r"[a-z_]*_[a-z_]*\d?|[A-Z_]*_[A-Z_]*", value)
    if name is Name.TOKEN:
        # By chance, a drawn value may read almost like words.
        if setting >= Setting.LINE and is_random(value, at_least=16, odd=_ALMOST_RANDOM_FROM):
            return True
        digits = sum(map(str.isdigit, value))
        is_mix = len(value) >= 10 and digits >= 3 and _is_made_up(value) and value.count("-") < 2
        return (is_mix or digits == len(value) >= 16) and setting >= Setting.LINE
    return _is_password(value, name, setting)

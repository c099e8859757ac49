"""Secrets that follow a telling name, in code, configuration, commands, markup and sentences.

Only a bounded stretch around each name is looked at, so the time is linear.
"""

import re
from collections.abc import Iterator
from itertools import chain

from echokeep.model.secrets.names import STEMS, Name, meaning
from echokeep.model.secrets.values import Setting, is_drawn, is_random, is_secret, looks_like_password

Span = tuple[int, int]

_NAME_CHARACTERS = 60
_JUDGED_CHARACTERS = 160
_QUOTE = r"""\\{0,3}["'`]"""
_OPENS = rf"(?=[bruLNE@]?{_QUOTE})"
_TYPE = r"[\w&.'\[\]<>|?, ]{1,40}?"
# What may stand between a name and its value. The group's name says which kind of writing it is.
_LINKS = {
    # A name in one field and its value in the next: Kubernetes, XML attributes, property lists, Terraform.
    "pair": rf"(?:{_QUOTE})?(?:,?\s{{1,40}}|,|\ \{{\s{{1,40}})"
    rf"(?:{_QUOTE})?(?i:(?:parameter)?value|default)(?:{_QUOTE})?\ {{0,20}}[:=]\ {{0,4}}",
    # The next argument of a command that sets a secret by its name, or what a browser test types into a field.
    "given": rf"(?:{_QUOTE})?\ --(?:value|body)[\ =]|\]?{_QUOTE}\)\.(?:type|fill|send_?[kK]eys)\(",
    "element": r"(?:</key>\s{0,40}<string|\"|(?:\ [\w:]{1,30}=\"[^\"<>]{0,60}\"){0,3})>(?=[^<>\n]{1,2000}+</)",
    "typed": rf"(?::\ ?{_TYPE}|\ (?:string|text)|\[\d{{0,4}}\])\ {{0,4}}=\ {{0,4}}{_OPENS}",
    "compared": rf"(?:{_QUOTE})?[\])]?\ ?(?:[=!]==?|\|\||\?\?|or\b)\ ?{_OPENS}",
    "wrapped": rf"\ ?[:=]{{1,2}}\ ?(?:\[\]byte|(?:new\ )?(?:Secret\w{{0,9}}|String(?:::from)?))\({_OPENS}",
    "sign": rf"(?:{_QUOTE})?\]?\*{{0,2}}[\ \t]{{0,60}}"
    r"(?::=|=>|(?:\?|\|\|)=|<-|<<<|:-(?=\w)|=(?!=)|:(?!:)|：)(?:\*\*(?!\*))?[\ \t]{0,60}"
    r"(?:(?:!!str|&\w{1,40})\ (?=\S))?",
    "argument": rf"(?:{_QUOTE}(?:,\ ?|\ )|\(){_OPENS}",
    "cell": r"[`*]{0,2}\ {1,40}\|\ {1,40}",
    "words": r"[`*]{0,2}(?:\ (?:for|of|on|to)(?:\ [\w.@-]{1,30}){1,4}?|\ \([\w\ -]{1,30}\)|\ \d)??"
    r"(?:(?:\ (?:is|was|has\ been))?(?:\ (?:re)?set|\ changed)?\ to"
    r"|\ (?:is(?:\ now|\ still)?|was):?|:\*{0,2}|'s|\ (?:->|[-–—→]))\ ",
    "space": r"[\ \t]{1,40}",
}
_LINK = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _LINKS.items()))
# Most telling words stand in a sentence, before another plain word. That is ruled out here, at the speed of a search.
_PLAIN_WORD_NEXT = (
    r"(?![.,]?\ (?!(?:is|are|was|has|to|for|of|on|or|set|reset|changed|string|text)\ )[a-z]{1,11}[.,]?\ )"
)
_STEMS = {stem: re.compile(rf"{stem}[\w-]{{0,{_NAME_CHARACTERS}}}+{_PLAIN_WORD_NEXT}") for stem in STEMS}
_NAME_BACKWARDS = re.compile(r"[\w-]*")
_QUOTED = re.compile(
    r"""[bruLNE@]?(?P<quote>\\{1,3}["']|"{3}|'{3}|["'`])(?P<value>(?:(?!(?P=quote))(?:\\.|.)|(?<=\w)''(?=\w)){0,4000}+)(?P=quote)"""
)
_BARE = re.compile(r"""(?:(?![;&,]\ ?[A-Za-z_][A-Za-z_ ]{1,30}=|\\[n"']|</)(?:[^\s"'`]|(?<=\w)["'](?=\w{4})))++""")
_SCHEME = re.compile(r"(?i:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate) +|base64:|pass:")
_BLOCK = re.compile(r"(?P<style>[|>][-+]?)?[ \t]*\r?\n(?P<indent>[ \t]+)(?P<value>\S[^\r\n]*)")
_REST_OF_LINE = re.compile(r"(?P<value>[^\r\n#]{1,200}?)[ \t]*(?:[ \t]#[^\n]*)?\r?$", re.MULTILINE)
_LINE_START = re.compile(r"(?:^|\n)[ \t]*(?:[-*] )?(?:\*\*)?(?:(?!self\.|this\.)[\w.-]*|[A-Za-z]+ )$")
_DIRECTIVE = re.compile(r"\b(?:ENV|ARG|setx?|setenv|define) +(?:-\w+ +)?$")
_AFTER_LIST_ITEM = re.compile(r"[\"'], ?[\"']$")
_FIRST_ARGUMENT = re.compile(r"\w\( ?[\"']$")
_NEXT_LONG_WORD = re.compile(
    r"(?:[^\n]|(?<=[(\[,:])(?:\r?\n){1,2}(?:```\w{0,9}\r?\n)?|\r?\n(?= *- )){1,48}?"
    r"(?<![\w+.-])(?=\w*\d|[a-z]*[A-Z])([A-Za-z0-9]{12}[\w+/-]*+={0,2})(?![(@]|\.\w)"
)
_QUOTED_HEAD = re.compile(r"""(?<=["'])[^\s"'\\=:]*$""")
_QUOTED_TAIL = re.compile(r"""[^\s"'\\]{0,160}+(?=["'])""")
_PLURAL = re.compile(r"(?i:tokens|secrets|passwords|(?:api|access)_?keys)$")
_LABELLED = re.compile(r"://|(?:[iI][dD]|(?i:hash|sha\d*|h1|name|nonce|public\w*|ssh-\w+))\W{1,4}$")
_SQL = re.compile(r"(?i:\b(?:with|encrypted|login|set|user \S+|role \S+) +)$")


def named_secrets(text: str, lowered: str) -> Iterator[Span]:
    """`lowered` is the text in lower case, with every character in its place."""
    names = {
        found.end(): found.start() for stem in STEMS if stem in lowered for found in _STEMS[stem].finditer(lowered)
    }
    covered = 0
    for end, stem in sorted(names.items()):
        head = _NAME_BACKWARDS.match(text[max(0, stem - _NAME_CHARACTERS) : stem][::-1])
        start = stem - (head.end() if head else 0)
        # In a sentence, "API key" is one name.
        is_two_words = lowered.endswith(("api ", "secret ", "access ", "license "), 0, start)
        if end <= covered or lowered.endswith("public ", 0, start):
            continue
        if not (name := meaning("api_" * is_two_words + text[start:end])):
            continue
        link = _LINK.match(text, end)
        span = _value(text, start, link, name) if link else None
        is_list = bool(_PLURAL.search(text, start, end))
        nearby = _nearby(text, span[1] if span else end, name) if is_list or not (span or name is Name.VAGUE) else ()
        for found in chain([span] if span else (), nearby):
            covered = found[1]
            yield found


def _nearby(text: str, end: int, name: Name) -> Iterator[Span]:
    """However it is wrapped or listed, a value that is random beyond doubt is a secret right after such a name."""
    while (found := _NEXT_LONG_WORD.match(text, end)) and not _LABELLED.search(text, end, found.start(1)):
        if not is_drawn(found[1][:_JUDGED_CHARACTERS], at_least=12 if name is Name.PASSWORD else 16):
            return
        start, end = found.span(1)
        # In quotes, the signs on either side belong to the value.
        head = _QUOTED_HEAD.search(text, found.start(), start)
        if head and (tail := _QUOTED_TAIL.match(text, end)):
            start, end = head.start(), tail.end()
        yield start, end


def _value(text: str, start: int, link: re.Match[str], name: Name) -> Span | None:
    """The secret that follows the name which starts at `start`, if it is one."""
    before, written, at = text[max(0, start - _NAME_CHARACTERS) : start], text[start : link.start()], link.end()
    if link.lastgroup == "element":
        return judged(text, (at, text.index("<", at)), name, Setting.QUOTED)
    if written == "PASS" and link[0].strip() in ("", ":", "|"):
        return None  # a test's result
    if written == "passwd" and link.lastgroup == "space":
        return None  # the command, which takes a user's name
    setting = _setting(before, written, link)
    if quoted := _QUOTED.match(text, at):
        if link.lastgroup == "space" and before.endswith(quoted["quote"]):
            return None
        is_list_item = link.lastgroup == "argument" and _AFTER_LIST_ITEM.search(before)
        if is_list_item and not (looks_like_password(quoted["value"]) or is_random(quoted["value"], at_least=16)):
            return None
        sure = setting > Setting.LOOSE and (quoted["quote"] != "`" or "*" in link[0])
        return judged(text, quoted.span("value"), name, Setting.QUOTED if sure else Setting.LOOSE)
    is_yaml = link.lastgroup in ("sign", "pair") and ":" in link[0]
    if is_yaml and (block := _BLOCK.match(text, at, at + 4000)):
        return _block(text, block, name)
    if scheme := _SCHEME.match(text, at):
        at = scheme.end()
    at += text[at : at + 1] in ('"', "'")  # a quote that is never closed
    if not (bare := _BARE.match(text, at, at + _JUDGED_CHARACTERS)):
        return None
    end = at + len(_trimmed(bare[0], sentence=setting is Setting.LOOSE))
    if setting is Setting.CODE and _LINE_START.search(before) and (line := _REST_OF_LINE.match(text, at, at + 400)):
        if line.end("value") == end:
            is_statement = not is_yaml and before.endswith(("  ", "\t"))
            setting = Setting.CODE if is_statement else Setting.LINE
        is_phrase = is_yaml and written.islower() and line["value"].count(" ") >= 2
        if is_phrase and (phrase := judged(text, line.span("value"), name, Setting.LINE)):
            return phrase
    span = judged(text, (at, end), name, setting)
    if span and len(bare[0]) == _JUDGED_CHARACTERS and (whole := _BARE.match(text, at)):
        return at, whole.end()
    return span


def _setting(before: str, name: str, link: re.Match[str]) -> Setting:
    """For a value with no quotes. One that has them is judged as quoted, unless this is LOOSE."""
    is_flag = name.startswith("-")
    match link.lastgroup:
        case "pair" | "given":
            return Setting.SHELL
        case "sign" if link[0] == "=" and (name.isupper() or is_flag or before.endswith(("?", "&", ";", "=", "."))):
            return Setting.SHELL
        case "sign" if link[0].strip() == ":" and name.isupper() and "_" in name:
            return Setting.LINE
        case "sign" | "typed" | "wrapped":
            return Setting.CODE
        case "compared" if "_" in name and name.isupper():
            return Setting.CODE
        case "argument" if name.startswith("set") or (name.isupper() and _FIRST_ARGUMENT.search(before)):
            return Setting.CODE
        case "space" if (name.isupper() and _DIRECTIVE.search(before)) or (
            _SQL.search(before) and link.string.startswith("'", link.end())
        ):
            return Setting.SHELL
    return Setting.LOOSE


def _trimmed(value: str, *, sentence: bool) -> str:
    """Without the punctuation of what it stands in."""
    value = value.rstrip(",;.:?*" if sentence else ",;.")
    while value[-1:] in (")", "]", "}") and value.count(value[-1]) > value.count("([{"[")]}".index(value[-1])]):
        value = value[:-1].rstrip(",;")
    return value


def _block(text: str, block: re.Match[str], name: Name) -> Span | None:
    """A YAML value that starts on the next line."""
    if not block["style"]:
        if quoted := _QUOTED.match(text, block.start("value")):
            is_key = text.startswith(":", quoted.end())
            return None if is_key else judged(text, quoted.span("value"), name, Setting.QUOTED)
        value = block["value"].removeprefix("- ").rstrip()
        start = block.start("value") + block["value"].index(value)
        return None if re.search(r"[ :]|=\w", value) else judged(text, (start, start + len(value)), name, Setting.CODE)
    if not judged(text, block.span("value"), name, Setting.QUOTED):
        return None
    lines = re.compile(rf"[^\r\n]*(?:\r?\n{block['indent']}[^\r\n]*)*+").match(text, block.start("value"))
    return lines.span() if lines else None


def judged(text: str, span: Span, name: Name, setting: Setting) -> Span | None:
    """The span, less a prefix such as `Bearer`, if its text is a secret."""
    start, end = span
    if (scheme := _SCHEME.match(text, start, end)) and is_random(text[scheme.end() : end][:_JUDGED_CHARACTERS]):
        start = scheme.end()
    return (start, end) if is_secret(text[start:end][:_JUDGED_CHARACTERS], name, setting) else None

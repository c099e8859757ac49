"""Front matter as agents write it: mostly YAML, often not quite.

A YAML parser rejects a whole block for one unquoted colon. So each field goes to the parser by itself, and one that
it rejects is read line by line. Every value stays text: the commit `1234e56` is no number.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from echokeep.base.yaml_fields import Field, read_yaml_fields

_FENCE = re.compile(r" {0,3}(?:-{3,}|[—–]+-*)")
_KEY = re.compile(r"(?P<indent>[ \t]*+)[*\"']{0,2}(?P<key>[^\W\d][\w -]{0,60})[*\"']{0,2}:(?!//)(?:\*\*)?(?P<rest>.*)")
_QUOTED = re.compile(r"""(?:"(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>(?:[^']|'')*+)')(?:\s++#.*)?""")
_BLOCK_SCALAR = re.compile(r"[|>][+-]?")
# A comma in quotes, or in a glob's braces, does not end an item.
_LIST_ITEM = re.compile(r"""(?:^|,)\s*+((?:"[^"]*+"|'[^']*+')?(?:\{[^{}]*+\}|[^,])*+)""")


@dataclass
class FrontMatter:
    """Keys are lower case with `_` between words. A list is joined with commas; a nested key counts as a plain one."""

    body: str
    body_line: int = 1  # the line of the file on which the body starts
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, range] = field(default_factory=dict)  # the lines of each field, counted from 0
    title: str = ""  # a heading that stands above the block
    problem: str | None = None  # what was wrong with a block that was read all the same
    lists: dict[str, list[str]] = field(default_factory=dict)  # the fields that were written as lists

    def as_list(self, key: str) -> list[str]:
        """A list's items. Any other value is a list of one, and an empty or absent one has no items."""
        return list(filter(None, self.lists.get(key, [self.fields.get(key, "")])))


def read_front_matter(text: str) -> FrontMatter:
    """Split text with `\\n` line ends. Never fails: with no block, all of it is the body."""
    lines = text.split("\n")
    start = _next_filled(lines, 0)
    title = ""
    if start < len(lines) and lines[start].startswith("#"):
        title, start = lines[start].lstrip("#").strip(), _next_filled(lines, start + 1)
    opened = start < len(lines) and _is_fence(lines[start])
    first = _next_filled(lines, start + 1) if opened else start
    if first >= len(lines) or not _KEY.match(lines[first]):
        return FrontMatter(text)

    stop = _block_end(lines, first)
    closed = stop < len(lines) and _is_fence(lines[stop])
    paragraph_end = next((index for index in range(first, stop) if not lines[index].strip()), stop)
    if not opened and (not closed or title or paragraph_end < stop):
        return FrontMatter(text)
    if not closed:
        stop = paragraph_end
    matter = FrontMatter("\n".join(lines[stop + closed :]), stop + closed + 1, title=title)
    if not (opened and closed):
        matter.problem = f"the front matter has no {'closing' if opened else 'opening'} `---`"
    _read_fields(matter, lines, first, stop)
    return matter


def write_front_matter(fields: Mapping[str, str | int]) -> str:
    """A block that is valid YAML, and that `read_front_matter` reads back as it was given."""
    return "".join(["---\n", *(f"{key}: {quoted(value)}\n" for key, value in fields.items()), "---\n"])


def quoted(value: str | int) -> str:
    """A value as one line of YAML, in quotes unless it is a number or plain words."""
    if isinstance(value, int):
        return str(value)
    plain = re.fullmatch(r"[A-Za-z][\w ./-]*+|\d{4}-\d\d-\d\d", value) and value == value.strip()
    special = value.lower() in ("true", "false", "yes", "no", "on", "off", "null")
    return value if plain and not special else json.dumps(value, ensure_ascii=not value.isprintable())


def key_of(label: str) -> str:
    return "_".join(label.lower().replace("-", " ").split())


def _is_fence(line: str) -> bool:
    return bool(_FENCE.fullmatch(line.rstrip()))


def _next_filled(lines: list[str], start: int) -> int:
    return next((index for index in range(start, len(lines)) if lines[index].strip()), len(lines))


def _block_end(lines: list[str], first: int) -> int:
    """The closing fence, or else the line that shows the body to have begun without one."""
    for index in range(first, len(lines)):
        line = lines[index]
        after_blank = index > first and not lines[index - 1].strip()
        is_prose = after_blank and line[:1].strip() and not _KEY.match(line)
        if _is_fence(line) or line.startswith("##") or is_prose:
            return index
    return len(lines)


def _read_fields(matter: FrontMatter, lines: list[str], first: int, stop: int) -> None:
    outermost = [index for index in range(first + 1, stop) if _KEY.match(lines[index]) and lines[index][0].strip()]
    for start, end in pairwise([first, *outermost, stop]):
        own = lines[start:end]
        found = _fields(own)
        for (label, line, value), following in zip(
            found, [*(other.line for other in found[1:]), len(own)], strict=True
        ):
            if matter.fields.get(key := key_of(label)):
                continue
            filled = [index for index in range(line, following) if own[index].strip() and own[index][0] != "#"]
            matter.lines[key] = range(start + line, start + max(filled, default=line) + 1)
            matter.fields[key] = value if isinstance(value, str) else ", ".join(value)
            matter.lists.pop(key, None)
            if isinstance(value, list):
                matter.lists[key] = value


def _fields(lines: list[str]) -> list[Field]:
    """An outermost field, and those nested in it."""
    loose = _loose_fields(lines)
    # Plain words on one line, as most values are, need no parser.
    if len(lines) == 1 and not lines[0].partition(":")[2].lstrip().startswith(("'", '"', "[", "{")):
        return loose
    parsed = read_yaml_fields("\n".join(lines))
    return parsed if parsed and key_of(parsed[0].key) == key_of(loose[0].key) else loose


def _loose_fields(lines: list[str]) -> list[Field]:
    found: list[tuple[str, int, list[str]]] = []
    for index, line in enumerate(lines):
        match = _KEY.match(line)
        # An indented line goes on with the value above it, unless that has none or was indented itself.
        if match and match["indent"] and found and found[-1][2][0] and not lines[found[-1][1]][0].isspace():
            match = None
        if match:
            found.append((match["key"], index, [match["rest"].strip()]))
        else:
            found[-1][2].append("" if line.startswith("#") else line.strip())
    return [Field(key, index, _value(parts)) for key, index, parts in found]


def _value(parts: list[str]) -> str | list[str]:
    head, *rest = parts
    if _BLOCK_SCALAR.fullmatch(head):
        return ("\n" if head[0] == "|" else " ").join(rest).strip()
    rest = list(filter(None, rest))
    if rest and not head and all(part.startswith("- ") for part in rest):
        return [_unquoted(part[2:].strip()) for part in rest]
    value = " ".join([head, *rest]).strip()
    if value.startswith("[") and value.endswith("]"):
        return [_unquoted(item.strip()) for item in _LIST_ITEM.findall(value[1:-1])]
    return _unquoted(value)


def _unquoted(value: str) -> str:
    match = _QUOTED.fullmatch(value)
    if not match:
        unbalanced = value[:1] in ("'", '"') and value.count(value[0]) == 1
        return value[1:] if unbalanced else value.removeprefix("“").removesuffix("”")
    if match["single"] is not None:
        return match["single"].replace("''", "'")
    with suppress(ValueError):
        return str(json.loads(f'"{match["double"]}"'))
    return match["double"]

"""markdown-it's block parser, set up for Markdown as agents type it. Use it through `markdown.read_markdown`.

It differs from CommonMark so that a slip hides nothing:

- A fence that is left open is plain text. Indented text is not code. Quotes, HTML and link definitions are paragraphs.
- A list may start anywhere, with any number, or with a bullet such as `•`. The rest of an item's line is its text.
- `##Title` is a heading. An underline takes three marks, and makes a heading of a single line only.
- A table needs no header, and its rows may differ in width.
"""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# The parser recurses into lists. Items deeper than this become siblings.
MAX_DEPTH = 20

_FENCE = re.compile(r" *+(`{3,}+(?!.*`)|~{3,}+)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?: |(?<=##)[^#])")
_RULE = re.compile(r" {0,3}(?:={3,}+|-{3,}+|\*{3,}+|_{3,}+)")
_ITEM = re.compile(r" *+(?:[-*+]|\d{1,3}[.)])(?: |$)", re.ASCII)
_BULLET = re.compile(r"^( *+)[•–—◦▪](?= |$)")
_DELIMITER_ROW = re.compile(r"(?=.*\|)(?=.*-)[ |:-]++")


@dataclass(frozen=True)
class _Source:
    lines: list[str]  # with plain spaces and bullets, and an empty one at the end
    fences: dict[int, int]
    is_label: Callable[[int], bool]


def tokenize(lines: list[str], is_label: Callable[[str], bool]) -> list[Token]:
    plain = [_BULLET.sub(r"\1-", re.sub(r"[^\S ]", " ", line)) for line in lines]
    source = _Source([*plain, ""], _closed_fences(plain), lambda index: is_label(lines[index]))
    tokens: list[Token] = []
    _parser().block.parse("\n".join(plain), _parser(), {"source": source}, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    # Its debug log has a record for each rule at each line.
    logging.getLogger("markdown_it").setLevel(logging.INFO)
    parser = MarkdownIt("zero", {"maxNesting": 2 * MAX_DEPTH + 2})
    rules: dict[str, RuleFuncBlockType] = {"line": _line_block, "item": _list, "row": _row, "title": _underlined}
    interrupts = {"line": ["paragraph", "list"], "item": ["paragraph"], "row": ["paragraph"], "title": []}
    for name, rule in rules.items():
        parser.block.ruler.before("paragraph", name, _outside_item_text(rule), {"alt": interrupts[name]})
    parser.block.ruler.at("paragraph", _paragraph)
    return parser


def _outside_item_text(rule: RuleFuncBlockType) -> RuleFuncBlockType:
    def guarded(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        last = state.tokens[-1] if state.tokens else None
        after_marker = last and last.type == "list_item_open" and last.map and last.map[0] == start
        return not after_marker and rule(state, start, end, silent)

    return guarded


def _closed_fences(lines: list[str]) -> dict[int, int]:
    """The closing line of each opening one, in one pass: a search from each would take quadratic time."""
    closed: dict[int, int] = {}
    start, marks = 0, ""
    for index, line in enumerate(lines):
        if not (match := _FENCE.match(line)):
            continue
        if not marks:
            start, marks = index, match[1]
        elif match[1].startswith(marks) and match.end() == len(line):
            closed[start], marks = index, ""
    return closed


def _push(state: StateBlock, kind: str, start: int, stop: int, marks: str = "") -> None:
    token = state.push(kind, f"h{len(marks)}" if marks else "", 0)
    token.map, token.markup, state.line = [start, stop], marks, stop


def _line_block(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """A fence, heading, rule or label: the blocks that show in their first line."""
    source: _Source = state.env["source"]
    line, marks = source.lines[start], ""
    if start in source.fences:
        kind = "fence"
    elif heading := _HEADING.match(line):
        kind, marks = "heading_open", heading[1]
    elif _RULE.fullmatch(line):
        kind = "hr"
    elif source.is_label(start):
        kind = "label"
    else:
        return False
    if not silent:
        _push(state, kind, start, source.fences.get(start, start) + 1, marks)
    return True


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _ITEM.match(state.env["source"].lines[start]):
        return False
    if silent or (state.level < 2 * MAX_DEPTH and rules_block.list_block(state, start, end, False)):
        return True
    _push(state, "list_item_open", start, start + 1)
    state.push("list_item_close", "", 0)
    return True


def _row(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """markdown-it's own rule pads short rows, so that a few bytes cost thousands of cells, and cuts long ones."""
    line, below = state.env["source"].lines[start : start + 2]
    last = state.tokens[-1] if state.tokens else None
    in_table = last and last.type in ("header-row", "row") and last.map and last.map[1] == start
    is_header = _DELIMITER_ROW.fullmatch(below)
    # Only a line with a bar in it may interrupt a paragraph.
    is_row = (is_header or in_table or line.lstrip().startswith("|")) if "|" in line else (is_header and not silent)
    if not is_row:
        return False
    if not silent:
        _push(state, "header-row" if is_header else "row", start, start + (2 if is_header else 1))
    return True


def _underlined(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    source: _Source = state.env["source"]
    underline = source.lines[start + 1]
    if not _RULE.fullmatch(underline) or underline[-1] not in "=-":
        return False
    # The line below an item goes on with that item.
    if _ITEM.match(source.lines[start - 1]) and not source.is_label(start - 1):
        return False
    # An underline counts however far a list has indented the line above it.
    with _margin(state, 0):
        return rules_block.lheading(state, start, start + 2, silent)


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    # A list or a fence ends a paragraph however far it is indented.
    with _margin(state, sys.maxsize):
        return rules_block.paragraph(state, start, end, silent)


@contextmanager
def _margin(state: StateBlock, column: int) -> Iterator[None]:
    before, state.blkIndent = state.blkIndent, column
    yield
    state.blkIndent = before

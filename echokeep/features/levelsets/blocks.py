"""Markdown as a flat list of blocks: as much structure as reports need."""

import re
from dataclasses import dataclass
from typing import Literal

from echokeep.base.markdown import closed_fences

Kind = Literal["heading", "item", "header-row", "row", "paragraph", "code", "rule"]
# A line in bold or capitals stands for a heading, below every real one.
LABEL_LEVEL = 7

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?<=##)(?=[^#]))(.*)")
_LABEL = re.compile(r"(?:\d{1,2}[.)]\s+)?(?:(?:\*\*|__)[^*]{1,100}(?:\*\*|__):?|[A-Z][A-Z /&'’()-]{6,60}:?)")
_ITEM = re.compile(r"(\s*+)(?:[-*+•–—◦▪]|\d{1,3}[.)])(?:\s+|$)(.*)")

_RULE = re.compile(r" {0,3}(?:={3,}+|-{3,}+|\*{3,}+|_{3,}+)")
_DELIMITER_ROW = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++")


@dataclass
class Block:
    kind: Kind
    start: int
    stop: int
    lines: list[str]  # without the block's own markers
    depth: int = 0  # a heading's level; any other block's indentation

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.lines[0].strip().strip("|"))]


def read_blocks(lines: list[str]) -> list[Block]:
    fences = closed_fences(lines)
    blocks: list[Block] = []
    index = 0
    while index < len(lines):
        line = lines[index].expandtabs(4).rstrip()
        above = blocks[-1] if blocks and blocks[-1].stop == index else None
        if index in fences:
            blocks.append(Block("code", index, fences[index] + 1, lines[index + 1 : fences[index]], _indent(line)))
        elif line and not (above and _extends(above, line)):
            blocks.append(_block(line, index, above))
        index = max(index + 1, blocks[-1].stop if blocks else 0)
    return blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _extends(above: Block, line: str) -> bool:
    """Add the line to the block right above it, if that is where it belongs."""
    single = above.stop - above.start == 1
    if single and above.kind == "paragraph" and _RULE.fullmatch(line) and line.strip()[0] in "=-":
        above.kind, above.depth = "heading", 1 if "=" in line else 2
    elif above.kind in ("paragraph", "row") and _DELIMITER_ROW.fullmatch(line):
        above.kind = "header-row"
    elif above.kind in ("paragraph", "item") and _block(line, 0, above).kind == "paragraph":
        above.lines.append(line)
    else:
        return False
    above.stop += 1
    return True


def _block(line: str, index: int, above: Block | None) -> Block:
    def block(kind: Kind, text: str, depth: int = _indent(line)) -> Block:
        return Block(kind, index, index + 1, [text], depth)

    if match := _HEADING.fullmatch(line):
        return block("heading", match[2].rstrip("# "), len(match[1]))
    if _RULE.fullmatch(line):
        return block("rule", "")
    # `1. **Fix the build**` is a list item; `1. **PRODUCTION**` is not.
    if _LABEL.fullmatch(line) and (line.isupper() or not line[0].isdigit()):
        return block("heading", line, LABEL_LEVEL)
    if match := _ITEM.fullmatch(line):
        return block("item", match[2])
    in_table = above is not None and above.kind in ("header-row", "row") and "|" in line
    return block("row" if in_table or line.lstrip().startswith("|") else "paragraph", line)

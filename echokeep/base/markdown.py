"""A Markdown text as blocks, each with its lines. Inline markup stays as it was written."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, cast

Kind = Literal["heading", "item", "header-row", "row", "paragraph", "code", "rule"]
# A line that stands for a heading, such as one in bold, ranks below every real heading.
LABEL_LEVEL = 7

_MARKER = re.compile(r"\s*+\S++\s*+")


@dataclass
class Block:
    """It stands on `text.split("\\n")[start:stop]`. What else a list item holds is in its children, up to `end`."""

    kind: Kind
    start: int
    stop: int
    lines: list[str]  # without the block's own markers
    indent: int = 0  # in columns
    level: int = 0  # of a heading
    depth: int = 0  # how many list items it stands in
    children: list["Block"] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.children[-1].end if self.children else self.stop

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.lines[0].strip().strip("|"))]


def read_markdown(text: str, *, is_label: Callable[[str], bool] = lambda _: False) -> list[Block]:
    """The outermost blocks of a text without front matter. Every line that is not blank is in exactly one block.

    `is_label` picks the lines that stand for headings. `markdown_dialect` lists what differs from CommonMark.
    """
    # Hooks and the idle daemon import this module, and should not pay for the parser.
    from echokeep.base.markdown_dialect import tokenize

    written = text.split("\n")
    lines = [line.expandtabs(4).rstrip() for line in written]
    blocks: list[Block] = []
    items: list[Block] = []
    last: Block | None = None
    for token in tokenize(lines, is_label):
        if token.type == "list_item_close":
            items.pop()
        if not token.map or token.type in ("inline", "bullet_list_open", "ordered_list_open"):
            continue
        start, stop = token.map
        line = lines[start]
        if token.type == "paragraph_open" and last and last.kind == "item" and start <= last.stop:
            last.lines += lines[last.stop : stop]
            last.stop = stop
            continue
        last = Block("paragraph", start, stop, [line], len(line) - len(line.lstrip()), depth=len(items))
        (items[-1].children if items else blocks).append(last)
        match token.type:
            case "list_item_open":
                last.kind, last.stop, last.lines = "item", start + 1, [_MARKER.sub("", line, count=1)]
                items.append(last)
            case "heading_open":
                last.kind, last.level = "heading", int(token.tag[1])
                if token.markup.startswith("#"):
                    last.lines = [line.lstrip()[last.level :].lstrip().rstrip("# ")]
            case "label":
                last.kind, last.level = "heading", LABEL_LEVEL
            case "fence":
                last.kind, last.lines = "code", written[start + 1 : stop - 1]
            case "hr":
                last.kind, last.lines = "rule", [""]
            case "header-row" | "row":
                last.kind = cast("Kind", token.type)
            case _:
                last.lines = lines[start:stop]
    return blocks


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """These blocks and all that they hold, in the text's order."""
    for block in blocks:
        yield block
        yield from walk(block.children)

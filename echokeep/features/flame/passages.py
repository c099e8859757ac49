"""A report's Markdown as passages, each with the kind of section that it stands in."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from echokeep.base.files import read_text
from echokeep.base.markdown import FENCE, closed_fences

# `brief` is what the agent was given or wrote beforehand, which proves nothing about its work.
Section = Literal["summary", "log", "criteria", "brief", "other"]
Shape = Literal["item", "paragraph", "row", "code", "field"]

_SECTIONS: tuple[tuple[Section, re.Pattern[str]], ...] = (
    ("log", re.compile(r"self ?review|^inner flame")),
    ("summary", re.compile(r"\bsummary\b|^implementation notes$")),
    ("criteria", re.compile(r"^(?:acceptance |success )?criteria\b|^definition of done$")),
    ("brief", re.compile(r"^(?:source|context|file targets|echo back|assumptions)$")),
    ("other", re.compile(r"^seal$")),
)
_HEADING = re.compile(r"(#{1,6}) +(.*)|\*\*([^*]{1,60})\*\*:?$")
_LABEL = re.compile(r"\**(summary|acceptance criteria)\**:\**(.*)", re.IGNORECASE)
_ITEM = re.compile(r"(?:[-*+•–—]|\d{1,3}[.)]) +(.*)")
_RULE = re.compile(r"[-=*_|: ]{3,}|</?seal>", re.IGNORECASE)
_FIELD = re.compile(
    r"[*_`]{0,3}(?:\[assumption|(?:seal: *|<seal>)?inner[-–— _]?flame[*_`]{0,3} ?:"
    r"|(?:(?:findings )?revised|(?:pre|post)[-–— ]?review confidence)[*_`]{0,3} ?:)",
    re.IGNORECASE,
)
# Pasted test output brings these along.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BOLD_LEVEL = 7


@dataclass
class Passage:
    shape: Shape
    section: Section
    line: int
    # A paragraph or a top-level item, with the items nested in it and the code that follows it.
    block: int
    nested: bool = False
    lines: list[str] = field(default_factory=list)
    file: str = ""

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def read_report(path: Path, *, limit: int) -> str | None:
    return read_text(path, limit=limit, setting="flame.report_bytes")


def _section(title: str) -> Section | None:
    words = " ".join(re.findall(r"[a-z]+", title.lower()))
    return next((section for section, pattern in _SECTIONS if pattern.search(words)), None)


def _heading(line: str, following: str) -> tuple[int, str] | None:
    if match := _HEADING.match(line):
        return (len(match[1]), match[2]) if match[1] else (_BOLD_LEVEL, match[3]) if _section(match[3]) else None
    underlined = re.fullmatch(r"={3,}|-{3,}", following) and len(line.split()) <= 5 and not _ITEM.match(line)
    return (2, line) if underlined and _section(line) else None


def passages(text: str, file: str = "") -> list[Passage]:
    raw = _COLOUR.sub("", text).expandtabs(4).replace("\xa0", " ").split("\n")
    lines = [line.strip() for line in raw]
    code = {index for first, last in closed_fences(lines).items() for index in range(first, last + 1)}
    found: list[Passage] = []
    headings: list[tuple[int, Section]] = [(0, "other")]
    block, margin, open_passage = 0, None, None
    for index, line in enumerate(lines):
        indent = len(raw[index]) - len(raw[index].lstrip())
        label = _LABEL.match(line)
        heading = (_BOLD_LEVEL, label[1]) if label else _heading(line, "".join(lines[index + 1 : index + 2]))
        if heading and index not in code:
            headings = [outer for outer in headings if outer[0] < heading[0]]
            # A document's title does not say what its sections are.
            inherited = headings[-1][1] if headings[-1][0] > 1 else "other"
            headings.append((heading[0], _section(heading[1]) or inherited))
            block, margin, open_passage, line = block + 1, None, None, label[2].strip() if label else ""
        if not line or _RULE.fullmatch(line) or FENCE.match(line):
            open_passage = None
            continue
        item = None if index in code else _ITEM.match(line)
        line = item[1] if item else line
        shape: Shape = "item" if item else "row" if line[0] == "|" else "paragraph"
        shape = "code" if index in code else "field" if _FIELD.match(line) else shape
        if shape == "paragraph" and open_passage and (open_passage.shape != "field" or indent):
            open_passage.lines.append(line)
            continue
        nested = margin is not None and indent > margin
        if shape != "code" and not nested:
            block, margin = block + 1, indent if item else None
        found.append(Passage(shape, headings[-1][1], index + 1, block, nested, [line], file))
        open_passage = None if shape in ("code", "row") else found[-1]
    return found

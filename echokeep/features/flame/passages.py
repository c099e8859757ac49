"""A report's Markdown as passages, each with the kind of section that it stands in."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from echokeep.base.files import read_text
from echokeep.base.markdown import LABEL_LEVEL, read_markdown, walk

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
_MARKUP = re.compile(r"[-=*_|: ]{3,}|</?seal>|`{3,}+[^`]*+|~{3,}+.*", re.IGNORECASE)
_FIELD = re.compile(
    r"[*_`]{0,3}(?:\[assumption|(?:seal: *|<seal>)?inner[-–— _]?flame[*_`]{0,3} ?:"
    r"|(?:(?:findings )?revised|(?:pre|post)[-–— ]?review confidence)[*_`]{0,3} ?:)",
    re.IGNORECASE,
)
# Pasted test output brings these along.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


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
    """Reviews are often pasted, so a heading may be indented, or underlined in the middle of a paragraph."""
    if label := _LABEL.match(line):
        return LABEL_LEVEL, label[1]
    if match := _HEADING.match(line):
        return (len(match[1]), match[2]) if match[1] else (LABEL_LEVEL, match[3]) if _section(match[3]) else None
    underlined = re.fullmatch(r"={3,}|-{3,}", following) and len(line.split()) <= 5
    return (2, line) if underlined and _section(line) else None


def passages(text: str, file: str = "") -> list[Passage]:
    text = _COLOUR.sub("", text).expandtabs(4).replace("\xa0", " ")
    raw = [*text.split("\n"), ""]
    found: list[Passage] = []
    headings: list[tuple[int, Section]] = [(0, "other")]
    block, margin, open_passage = 0, None, None
    for source in walk(read_markdown(text)):
        if not raw[source.start - 1].strip():
            open_passage = None
        for index in range(source.start, source.stop):
            line, indent = raw[index].strip(), len(raw[index]) - len(raw[index].lstrip())
            code = source.kind == "code"
            item = source.kind == "item" and index == source.start and bool(source.lines[0])
            if not (code or item) and (heading := _heading(line, raw[index + 1].strip())):
                headings = [outer for outer in headings if outer[0] < heading[0]]
                # A document's title does not say what its sections are.
                inherited = headings[-1][1] if headings[-1][0] > 1 else "other"
                headings.append((heading[0], _section(heading[1]) or inherited))
                label = _LABEL.match(line)
                block, margin, open_passage, line = block + 1, None, None, label[2].strip() if label else ""
            if not line or _MARKUP.fullmatch(line):
                open_passage = None
                continue
            line = source.lines[0] if item else line
            shape: Shape = "item" if item else "row" if line[0] == "|" else "paragraph"
            shape = "code" if code else "field" if _FIELD.match(line) else shape
            if shape == "paragraph" and open_passage and (open_passage.shape != "field" or indent):
                open_passage.lines.append(line)
                continue
            nested = margin is not None and indent > margin
            if not (code or nested):
                block, margin = block + 1, indent if item else None
            found.append(Passage(shape, headings[-1][1], index + 1, block, nested, [line], file))
            open_passage = None if shape in ("code", "row") else found[-1]
    return found

"""Taking out of a text what is off the record. Where a label's reach is in doubt, more is withheld, never less."""

import re
from dataclasses import dataclass
from functools import cached_property

from echokeep.base.front_matter import read_front_matter
from echokeep.base.markdown import LABEL_LEVEL, Block
from echokeep.features.levelsets.blocks import read_blocks
from echokeep.features.levelsets.sections import HINTS, section_of
from echokeep.model.private import closed_blocks, first_opening
from echokeep.model.redaction import redact

# Stands where something was taken out, so that a section does not look unanswered.
WITHHELD = "<!-- withheld -->"

_LABEL = re.compile(r"(?<![^\W_])off[\W_]{0,5}the[\W_]{0,5}record(?![^\W_])", re.IGNORECASE)
_ON_THE_RECORD = re.compile(r"\W*+on[\W_]{1,5}the[\W_]{1,5}record", re.IGNORECASE)
# A heading such as "Sourcing (on or off the record)" names the choice; it makes none.
_BOTH = re.compile(r"\bon(?:\W{1,3}the\W{1,3}record)?\W{0,3}(?:or|and|vs|versus|/|&)\W{0,3}off\b", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    public: str  # with secrets redacted
    private: list[str]
    lines: list[int]  # the lines that were withheld, in whole or in part

    @cached_property
    def _private_words(self) -> str:
        return "\n".join(map(_words, self.private))

    def withholds(self, text: str) -> bool:
        """Whether these words are off the record here."""
        words = _words(text)
        return bool(words.strip()) and words in self._private_words


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+", _LABEL.sub("", text).casefold())
    return f" {' '.join(words)} "


def on_the_record(text: str) -> Record:
    for hint in HINTS.values():
        text = text.replace(hint, "")
    stripped, private, touched = _without_blocks(text)
    lines, whole = stripped.split("\n"), text.split("\n")
    hidden = _labelled_lines(stripped)
    first = read_front_matter(stripped).body_line - 1
    kept: list[str] = []
    for index, line in enumerate(lines):
        if index not in hidden and (line.strip() or index not in touched):
            kept.append(line)
            continue
        kept += filter(None, [hidden.get(index)])
        if index >= first and kept[-1:] != [WITHHELD]:
            kept.append(WITHHELD)
    private += filter(None, ["\n".join(whole[index] for index in sorted(hidden))])
    numbers = [index + 1 for index in sorted(hidden.keys() | touched) if whole[index].strip()]
    return Record(redact("\n".join(kept)), private, numbers)


def _without_blocks(text: str) -> tuple[str, list[str], set[int]]:
    """The text with its `<private>` blocks emptied and its lines in place, the blocks, and the lines they were on."""
    spans = closed_blocks(text)
    gaps = zip([0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)], strict=True)
    for number, (start, end) in enumerate(gaps):
        if (opening := first_opening(text[start:end])) is not None:
            spans[number:] = [(start + opening, len(text))]
            break
    kept: list[str] = []
    touched: set[int] = set()
    position = line = 0
    for start, end in spans:
        line += text.count("\n", position, start)
        breaks = text.count("\n", start, end)
        touched.update(range(line, line + breaks + 1))
        kept += [text[position:start], "\n" * breaks]
        position, line = end, line + breaks
    return "".join([*kept, text[position:]]), [text[start:end] for start, end in spans], touched


def _labelled_lines(text: str) -> dict[int, str | None]:
    """The lines that a label covers, each with the heading that stands in for it, if any."""
    if not _LABEL.search(text):
        return {}
    lines, matter = text.split("\n"), read_front_matter(text)
    first = matter.body_line - 1
    hidden: dict[int, str | None] = {}
    if _LABEL.search(matter.title):
        return dict.fromkeys(range(len(lines)))
    for span in matter.lines.values():
        if _LABEL.search(" ".join(lines[span.start : span.stop])):
            stop = span.stop
            while stop < first and lines[stop][:1].isspace():
                stop += 1
            hidden |= dict.fromkeys(range(span.start, stop))
    hidden |= dict.fromkeys(index for index in range(first) if _LABEL.search(lines[index]))

    blocks = read_blocks(lines[first:])
    index = 0
    while index < len(blocks):
        block = blocks[index]
        if not _is_labelled(block, lines[first + block.start]):
            index += 1
            continue
        index = _reach(blocks, index)
        hidden |= dict.fromkeys(range(first + block.start, first + blocks[index - 1].stop))
        if block.kind == "heading" and block.level <= 2 and (name := section_of(_LABEL.sub("", block.text))):
            hidden[first + block.start] = f"{'#' * block.level} {name}"
    return hidden


def _is_labelled(block: Block, first_line: str) -> bool:
    if block.kind == "heading" and _BOTH.search(block.text):
        return False
    return bool(_LABEL.search(block.text) or _LABEL.search(first_line))


def _reach(blocks: list[Block], index: int) -> int:
    """The first block after a labelled one that its label does not cover."""
    labelled = blocks[index]
    stop = index + 1
    bare = not _words(labelled.text).strip()
    introduces = labelled.text.rstrip("*_ ").endswith(":")
    while stop < len(blocks):
        block, above = blocks[stop], blocks[stop - 1]
        if labelled.kind == "heading" and labelled.level < LABEL_LEVEL:
            covered = block.kind != "heading" or block.level > labelled.level
        elif labelled.kind == "heading" or (labelled.kind == "paragraph" and bare):
            covered = not _ends_labelled_run(block)
        elif labelled.kind == "paragraph":
            goes_on = block.start == above.stop or (
                above.kind == "item" and (block.kind in ("item", "heading") or block.indent > 0)
            )
            covered = not _ends_labelled_run(block) and (goes_on or (introduces and above is labelled))
        elif labelled.kind == "item":
            covered = block.kind != "heading" and block.indent > labelled.indent
        else:
            covered = labelled.kind == "header-row" and block.kind == "row" and block.start == above.stop
        if not covered:
            break
        stop += 1
    return stop


def _ends_labelled_run(block: Block) -> bool:
    if block.kind == "heading" and (block.level < LABEL_LEVEL or section_of(block.text)):
        return True
    return bool(_ON_THE_RECORD.match(block.text))

"""Splitting Markdown instructions into rules: a bullet with its children, a paragraph with its code, a table row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from echokeep.base.markdown import Block, read_markdown
from echokeep.model.private import TAG, closed_blocks, first_opening

# Between the parts of a rule's context.
STEP = " › "
_LONGEST_LEAD_IN = 200
# A lead-in of this many words says something of its own, and is a rule as well.
_WORDS_OF_A_RULE = 8
_CODE_OR_COMMENT = re.compile(
    r"^ *+(`{3,}+|~{3,}+)[^`\n]*+\n(?:.*?^ *+\1|.*)|`[^`\n]++`|(?P<comment><!--(?:(?!<!--).)*?-->)", re.DOTALL | re.M
)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*\n]{1,80}(?<![.!])\1:?")
_ENDS_IN_COLON = re.compile(r"[:：][*_]*$")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_]*\s+")
# A paragraph that starts so makes no sense without the one above it.
_GOES_ON = re.compile(
    r"\W*(?:why|reason|rationale|because|how to apply|instead|detect|fix|(?:for )?examples?|good|bad|wrong|right"
    r"|(?:in)?correct|before|after|or|when)[*_]*:",
    re.IGNORECASE,
)
# Tags, images, link definitions and imports.
_MARKUP = re.compile(
    r"</?[A-Za-z][\w-]*+(?: [^<>\n]*+)?>|!\[[^\[\]\n]*+\]\([^()\n]*+\)|^\[[^\]\n]++\]: \S++$|^@\S++$", re.M
)


class Rule(NamedTuple):
    line: int
    context: tuple[str, ...]  # its headings, then the line that leads into its list or its table's header
    text: str  # as written


class Public(NamedTuple):
    text: str  # every line keeps its number
    private: list[str]


def without_private(text: str) -> Public:
    """A block that is never closed runs to the end."""
    kept, private, position = [], [], 0
    for start, end in closed_blocks(text):
        kept += [text[position:start], "\n" * text.count("\n", start, end)]
        private.append(text[start:end])
        position = end
    public = "".join([*kept, text[position:]])
    if (opening := first_opening(public)) is not None:
        private.append(public[opening:])
    return Public(public[:opening], [TAG.sub("\n", block) for block in private])


def without_comments(text: str) -> str:
    """HTML comments are notes for people, or rules that were switched off. Every line keeps its number."""
    if "<!--" not in text:
        return text
    return _CODE_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text)


def split_rules(text: str, first_line: int = 1) -> list[Rule]:
    """The rules of a text that has no front matter."""
    text = without_comments(text)
    lines = text.split("\n")
    rules = []
    for headings, blocks in _sections(read_markdown(text)):
        for start, end, lead_in in _spans(blocks):
            written = "\n".join(lines[start:end]).strip("\n").rstrip()
            if any(map(str.isalnum, _MARKUP.sub("", written))):
                rules.append(Rule(first_line + start, tuple(filter(None, (*headings, lead_in))), written))
    return rules


def _sections(blocks: list[Block]) -> Iterator[tuple[list[str], list[Block]]]:
    """Each run of blocks between two headings, with the headings above it."""
    above: list[Block] = []
    run: list[Block] = []
    for block in [*blocks, Block("heading", 0, 0, [])]:
        if block.kind != "heading":
            run.append(block)
            continue
        headings = [heading.text for heading in above]
        if run:
            yield headings, run
        elif above and above[-1].level >= block.level and len(above[-1].text.split()) > 3:
            # "## Never push to main", with nothing below it.
            yield headings[:-1], above[-1:]
        above, run = [*(heading for heading in above if heading.level < block.level), block], []


class _Span(NamedTuple):
    start: int
    end: int
    lead_in: str = ""


def _spans(blocks: list[Block]) -> list[_Span]:
    spans: list[_Span] = []
    lead_in = label = ""  # of a list or table, and of a paragraph
    is_open = False  # whether the last span may take in the next block
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if block.kind == "rule":
            lead_in, is_open = "", False
        elif block.kind == "header-row":
            lead_in, is_open = STEP.join(filter(None, (lead_in, " | ".join(filter(None, block.cells))))), False
        elif block.kind in ("item", "row"):
            spans.append(_Span(block.start, block.end, lead_in))
            is_open = block.kind == "item"
        elif is_open and (block.kind == "code" or (_GOES_ON.match(block.text) and not _leads_into(block, following))):
            spans[-1] = spans[-1]._replace(end=block.end)
        elif block.kind == "paragraph" and following and following.kind in ("item", "header-row", "row"):
            lead_in, is_open = _lead_in(block), False
            if lead_in != _plain(block.text) or "`" in lead_in or len(lead_in.split()) >= _WORDS_OF_A_RULE:
                spans += [span._replace(lead_in=label) for span in _statements(block)]
            lead_in, label = STEP.join(filter(None, (label, lead_in))), ""
        elif following and following.kind == "paragraph" and _BOLD_LINE.fullmatch(block.text) and len(block.text) < 40:
            label, is_open = _plain(block.text), False
        else:
            spans += [span._replace(lead_in=label) for span in _statements(block)]
            lead_in, label, is_open = "", "", True
    return spans


def _leads_into(paragraph: Block, following: Block | None) -> bool:
    return bool(following and following.kind == "item" and _lead_in(paragraph))


def _plain(text: str) -> str:
    return re.sub(r"(?<![\w/*])\*\*(?=\w)|(?<=[\w:.!)`])\*\*(?![\w/*])", "", text).strip("> ")


def _lead_in(paragraph: Block) -> str:
    """What the paragraph says of the list below it, such as "Never do these:"."""
    last_line = paragraph.lines[-1].strip()
    if _BOLD_LINE.fullmatch(last_line):
        return _plain(last_line)
    text = paragraph.text
    is_label = len(text.split()) <= 4 and text[-1:].isalpha()
    if not is_label and not _ENDS_IN_COLON.search(text[-8:]):
        return ""
    if len(text) > _LONGEST_LEAD_IN:
        text = _SENTENCE_END.split(text[-2 * _LONGEST_LEAD_IN :])[-1]
    return _plain(text if len(text) <= _LONGEST_LEAD_IN else f"{text[:_LONGEST_LEAD_IN].rpartition(' ')[0]} …")


def _statements(block: Block) -> list[_Span]:
    """The block, or each of its lines if they are rules without bullets, as in many a `.cursorrules`."""
    lines = [line.lstrip(" *>") for line in block.lines]
    if block.kind == "paragraph" and len(lines) > 2 and all(line[:1].isupper() for line in lines):
        starts = [block.start + n for n, line in enumerate(lines) if not n or not _GOES_ON.match(line)]
        return [_Span(start, end) for start, end in zip(starts, [*starts[1:], block.stop], strict=True)]
    return [_Span(block.start, block.end)]

"""`<private>` blocks, which never reach the store."""

import re

# A tag that is all of a code span is spoken of, not used.
_MENTIONED = r"(?<=`<)(?<![^\s(\[\"'“*/|`]`<)/?private>`(?!\w)"
# With attributes perhaps, but not the placeholder `<private key>`.
TAG = re.compile(
    rf"<(?!{_MENTIONED})[ \t]*+(/?)[ \t]*+private(?:[ \t]++\w++=[^<>\n]{{0,200}}+)?[ \t]*+>", re.IGNORECASE
)


def closed_blocks(text: str, tags: re.Pattern[str] = TAG) -> list[tuple[int, int]]:
    """The spans of the outermost blocks that are closed. A closing tag belongs to the nearest open one."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for tag in tags.finditer(text):
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, tag.end()))
    return spans


def first_opening(text: str, tags: re.Pattern[str] = TAG) -> int | None:
    return next((tag.start() for tag in tags.finditer(text) if not tag[1]), None)


def disarm(text: str) -> str:
    """For text to append to a file: a stray closing tag would hide all since another entry's open one."""
    return TAG.sub(lambda tag: "&lt;" + tag[0][1:], text)


def strip_private(text: str, tags: re.Pattern[str] = TAG) -> str:
    """The text without its blocks. One that is never closed runs to the end."""
    if "<" not in text:
        return text
    kept, position = [], 0
    for start, end in closed_blocks(text, tags):
        kept.append(text[position:start])
        position = end
    text = "".join([*kept, text[position:]])
    return text[: first_opening(text, tags)]

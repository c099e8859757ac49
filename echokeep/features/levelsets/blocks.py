"""A report's Markdown as a flat list of blocks, in which a line in bold or capitals is a heading."""

import re

from echokeep.base.markdown import Block, read_markdown, walk

_LABEL = re.compile(r"(?:\d{1,2}[.)]\s+)?(?:(?:\*\*|__)[^*]{1,100}(?:\*\*|__):?|[A-Z][A-Z /&'’()-]{6,60}:?)")


def read_blocks(lines: list[str]) -> list[Block]:
    return list(walk(read_markdown("\n".join(lines), is_label=_is_label)))


def _is_label(line: str) -> bool:
    # `1. **Fix the build**` is a list item; `1. **PRODUCTION**` is not.
    return bool(_LABEL.fullmatch(line)) and (line.isupper() or not line[0].isdigit())

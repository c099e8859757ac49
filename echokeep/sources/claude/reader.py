"""One of Claude Code's memory files becomes one draft."""

import re
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.front_matter import FrontMatter, read_front_matter
from echokeep.model.entries import Draft
from echokeep.model.private import TAG, closed_blocks, first_opening, strip_private
from echokeep.sources.claude.layout import INDEX

ROLE = "claude"
_HEADING = re.compile(r"#{1,6}[ \t]")
_POINTER = re.compile(r"[ \t]*(?:[-*+]|\d+\.)[ \t]+\**\[[^\]\n]*\]\([^()\n:]*\.md\)", re.IGNORECASE)
_KEYS = {"name", "description", "type"}


@dataclass
class Memory:
    draft: Draft | None  # None if the file says nothing
    private: list[str]


def read_memory(text: str, path: Path) -> Memory:
    """Read text with `\\n` line ends."""
    public = strip_private(text)
    matter = read_front_matter(public)
    # Lines between two rules that name none of its keys are text.
    matter = matter if _KEYS & matter.fields.keys() else FrontMatter(public)
    fields, body = matter.fields, matter.body
    if path.name.lower() == INDEX.lower():
        body = _without_pointers(body)
    body, description = body.strip(), fields.get("description", "")
    heading = body.partition("\n")[0].strip("# \t") if _HEADING.match(body) else ""
    content = body if description in body else f"{description}\n\n{body}".strip()
    draft = Draft(
        " ".join((fields.get("name") or matter.title or heading or path.stem).split()),
        content,
        ROLE,
        # The file's name keeps two memories with one title apart.
        source=f"claude:{path.name}",
        category=fields.get("type", "").lower() or "general",
    )
    return Memory(draft if content else None, _private_blocks(text))


def _private_blocks(text: str) -> list[str]:
    blocks, public, position = [], [], 0
    for start, end in closed_blocks(text):
        blocks.append(text[start:end])
        public.append(text[position:start])
        position = end
    rest = "".join([*public, text[position:]])
    if (opening := first_opening(rest)) is not None:
        blocks.append(rest[opening:])
    return [TAG.sub("\n", block) for block in blocks]


def _without_pointers(index: str) -> str:
    """What the index says besides pointing at the other files; nothing if only headings are left."""
    rows = [row for row in index.split("\n") if not _POINTER.match(row)]
    return "\n".join(rows) if any(row.strip() and not _HEADING.match(row) for row in rows) else ""

"""Markdown notes, such as basic-memory's or a memory bank's."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from echokeep.base.front_matter import read_front_matter
from echokeep.base.markdown import Block, read_markdown
from echokeep.model.entries import Draft
from echokeep.model.private import strip_private

SUFFIXES = (".md", ".markdown", ".mdc", ".mdx")
# A note with front matter is about one thing, and up to this length it is one entry.
_WHOLE_CHARACTERS = 4000


def files_in(folder: Path) -> Iterator[Path]:
    """At any depth, without hidden folders such as `.git` and `.obsidian`."""

    def fail(error: OSError) -> None:
        raise error

    for parent, children, names in os.walk(folder, onerror=fail):
        children[:] = sorted(name for name in children if not name.startswith(".") and name != "node_modules")
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def read_notes(text: str, path: Path) -> Iterator[Draft]:
    """One entry for each section, under the headings that it stands in."""
    matter = read_front_matter(text)
    # Before it is cut up: a private block may span sections.
    body = strip_private(matter.body)
    lines, blocks = body.split("\n"), read_markdown(body)
    headings = [block for block in blocks if block.kind == "heading"]
    top = headings.pop(0) if headings and headings[0] is blocks[0] and headings[0].level == 1 else None
    name = matter.fields.get("title") or (top and top.text) or matter.title or path.stem
    if matter.fields and len(body) <= _WHOLE_CHARACTERS:
        headings = []
    tags = tuple(tag for item in matter.as_list("tags") for tag in re.findall(r"[^,#\s][^,]*", item))

    # What comes before the first heading is a section too.
    lead = Block("heading", 0, top.stop if top else 0, [name])
    above: list[Block] = []
    for heading, following in pairwise([lead, *headings, None]):
        assert heading is not None
        above = [*(block for block in above if block.level < heading.level), heading]
        if content := "\n".join(lines[heading.stop : following.start if following else None]).strip("\n").rstrip():
            title = " › ".join(dict.fromkeys(block.text for block in above))
            line = matter.body_line + heading.start
            yield Draft(title, content, "imported", "notes", tags=tags, line=line)

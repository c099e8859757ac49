"""One of Claude Code's memory files becomes one draft. The index is a draft for each thing that it says itself."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from echokeep.base.front_matter import FrontMatter, read_front_matter
from echokeep.model.entries import Draft
from echokeep.model.private import strip_private
from echokeep.model.rules import STEP, split_rules, without_private
from echokeep.sources.claude.layout import INDEX

ROLE = "claude"
_HEADING = re.compile(r"#{1,6}[ \t]")
_POINTER = re.compile(r"[ \t]*(?:[-*+]|\d+\.)[ \t]+\**\[[^\]\n]*\]\([^()\n:]*\.md\)", re.IGNORECASE)
_LINK = re.compile(r"\[(?P<label>[^\[\]\n]*+)\]\(<?(?P<path>[^()<>\n:#]*\.md)(?:#[^()\n]*+)?>?\)", re.IGNORECASE)
_BARE_POINTER = re.compile(r"\s*+[-*+|]\s++[*`]*+(?P<path>[\w-]++\.md)[*`]*+(?=\s*+[—–:|-])")
_KEYS = {"name", "description", "type"}


@dataclass
class Memory:
    draft: Draft | None  # None if the file says nothing
    private: list[str]


def is_index(path: Path) -> bool:
    return path.name.lower() == INDEX.lower()


def read_memory(text: str, path: Path, name: str = "") -> Memory:
    """Read text with `\\n` line ends. `name` tells the file from the project's other memory files."""
    matter = _front_matter(strip_private(text))
    fields, body = matter.fields, matter.body
    if is_index(path):
        body = _without_pointers(body)
    body, description = body.strip(), fields.get("description", "")
    heading = body.partition("\n")[0].strip("# \t") if _HEADING.match(body) else ""
    content = body if description in body else f"{description}\n\n{body}".strip()
    draft = Draft(
        " ".join((fields.get("name") or matter.title or heading or path.stem).split()),
        content,
        ROLE,
        # The file's name keeps two memories with one title apart.
        source=f"claude:{name or path.name}",
        category=fields.get("type", "").lower() or "general",
    )
    return Memory(draft if content else None, without_private(text).private)


def _front_matter(text: str) -> FrontMatter:
    matter = read_front_matter(text)
    # Lines between two rules that name none of its keys are text.
    return matter if _KEYS & matter.fields.keys() else FrontMatter(text)


def _without_pointers(index: str) -> str:
    """What the index says besides pointing at the other files; nothing if only headings are left."""
    rows = [row for row in index.split("\n") if not _POINTER.match(row)]
    return "\n".join(rows) if any(row.strip() and not _HEADING.match(row) for row in rows) else ""


@dataclass
class Index:
    summaries: dict[str, str]  # what it says of each file that it points to, by the file's path from the index
    lessons: list[Draft]  # all else
    private: list[str]


def read_index(text: str, name: str = INDEX) -> Index:
    public, private = without_private(text)
    matter = _front_matter(public)
    index = Index({}, [], private)
    said = defaultdict(list)
    blank = Draft("", "", ROLE, category=matter.fields.get("type", "").lower() or "general")
    for rule in split_rules(matter.body, matter.body_line):
        own = []
        for line in rule.text.split("\n"):
            if pointer := _pointer(line):
                file, summary = pointer
                said[file].append(summary)
            else:
                own.append(line)
        # A pointer's own line is its summary, and what stands below it is a lesson.
        if content := "\n".join(own).strip("\n"):
            title = STEP.join(rule.context) or name
            index.lessons.append(replace(blank, title=title, content=content, source=f"claude:{name}#", line=rule.line))
    index.summaries = {file: "\n".join(summaries).strip() for file, summaries in said.items()}
    return index


def _pointer(line: str) -> tuple[str, str] | None:
    """The memory file that a list item or table row points to, and what it says of it."""
    links = list(_LINK.finditer(line)) if line.lstrip().startswith(("-", "*", "+", "|", *"0123456789")) else []
    found = links[0] if len(links) == 1 or (links and _POINTER.match(line)) else _BARE_POINTER.match(line)
    if not found or (file := posixpath.normpath(unquote(found["path"]))).startswith(("../", "/")):
        return None
    label = found.groupdict().get("label") or ""
    label = "" if label.strip("`*").endswith(".md") else label
    summary = re.sub(r"^\s*+(?:[-*+|]|\d++\.)\s", "", line[: found.start()]) + label + line[found.end() :]
    return file, summary.replace("****", "").strip(" \t—–:|-")

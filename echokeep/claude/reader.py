"""One of Claude Code's memory files becomes one draft."""

import re
from dataclasses import dataclass
from pathlib import Path

from echokeep.claude.layout import INDEX
from echokeep.memory.model import Draft
from echokeep.memory.private import closed_blocks, first_opening, strip_private

ROLE = "claude"
_FRONT_MATTER = re.compile(r"\s*(?:(#[^\n]*)\n\s*)?-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"([ \t]*)[\"']?([A-Za-z_][\w-]*)[\"']?[ \t]*:(.*)")
_BLOCK_MARK = re.compile(r"[|>][+-]?\d?")
_HEADING = re.compile(r"#{1,6}[ \t]")
_POINTER = re.compile(r"[ \t]*(?:[-*+]|\d+\.)[ \t]+\**\[[^\]\n]*\]\([^()\n:]*\.md\)", re.IGNORECASE)
_PRIVATE_TAG = re.compile(r"</?\s*private[^<>\n]{0,200}>", re.IGNORECASE)
_KEYS = {"name", "description", "type"}


@dataclass
class Memory:
    draft: Draft | None  # None if the file says nothing
    private: list[str]


def read_memory(text: str, path: Path) -> Memory:
    """Read text with `\\n` line ends."""
    fields, body = _split_front_matter(strip_private(text))
    if path.name.lower() == INDEX.lower():
        body = _without_pointers(body)
    body, description = body.strip(), fields.get("description", "")
    heading = body.partition("\n")[0].strip("# \t") if _HEADING.match(body) else ""
    content = body if description in body else f"{description}\n\n{body}".strip()
    draft = Draft(
        fields.get("name") or heading or path.stem,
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
    return [_PRIVATE_TAG.sub("\n", block) for block in blocks]


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Lines between two rules are front matter only if they name one of its keys; else they are text."""
    opening = _FRONT_MATTER.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    fields = _fields(text[opening.end() : closing.start()]) if opening and closing else {}
    if not (opening and closing and fields):
        return {}, text
    return fields, f"{opening[1] or ''}{text[closing.end() :]}"


def _fields(block: str) -> dict[str, str]:
    """Read by line rather than as YAML, which refuses `Note: this` in a value and drops what follows a `#`."""
    values: dict[str, list[str]] = {}
    current: list[str] | None = None
    depth = 0
    for row in filter(str.strip, block.split("\n")):
        indent = len(row) - len(row.lstrip())
        if current is not None and indent > depth:
            current.append(row.strip())
        elif (field := _FIELD.match(row)) and (key := field[2].lower()) in _KEYS - values.keys():
            # A key may be indented under another, as `type` is under `metadata`.
            first = field[3].strip()
            current = values[key] = [] if _BLOCK_MARK.fullmatch(first) else [first]
            depth = indent
        else:
            current = None
    return {key: _unquoted(" ".join(parts).strip()) for key, parts in values.items()}


def _unquoted(value: str) -> str:
    for quote, escaped in (('"', '\\"'), ("'", "''")):
        inner = value[1:-1]
        if len(value) > 1 and value[0] == value[-1] == quote and quote not in inner.replace(escaped, ""):
            return inner.replace(escaped, quote)
    return value


def _without_pointers(index: str) -> str:
    """What the index says besides pointing at the other files; nothing if only headings are left."""
    rows = [row for row in index.split("\n") if not _POINTER.match(row)]
    return "\n".join(rows) if any(row.strip() and not _HEADING.match(row) for row in rows) else ""

"""Taking values out of JSON whose shape changes with every version of a client."""

import json
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

Json = dict[str, Any]


def parsed(source: object) -> Json:
    """The object that a line or a field holds; an empty one if it is broken or holds something else."""
    if isinstance(source, bytes):
        try:
            return mapping(from_json(source))
        except ValueError:
            # That parser is twice as fast, but refuses a whole line for half an emoji, which JavaScript writes.
            source = source.decode(errors="replace")
    if isinstance(source, str):
        try:
            source = json.loads(source.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return {}
    return mapping(source)


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(holder: Json, *keys: str) -> str:
    """The first of these fields that holds a text."""
    for key in keys:
        if (value := holder.get(key)) and isinstance(value, str):
            return value
    return ""


def texts(content: object) -> list[str]:
    """The texts of a message's content: a string, a block, or a list of either. Thoughts are left out."""
    blocks = content if isinstance(content, list) else [content]
    found = (
        block if isinstance(block, str) else string(block, "text")
        for block in blocks
        if isinstance(block, str) or (isinstance(block, dict) and not block.get("thought"))
    )
    return list(filter(None, found))


def moment(value: object) -> str:
    """An ISO time or milliseconds since 1970, as UTC in a form that sorts; empty if it is neither."""
    try:
        if isinstance(value, int | float):
            value = datetime.fromtimestamp(value / 1000, UTC)
        elif isinstance(value, str):
            value = datetime.fromisoformat(value)
        return value.astimezone(UTC).isoformat(timespec="milliseconds") if isinstance(value, datetime) else ""
    except (ValueError, OverflowError, OSError):
        return ""

"""Text on its way into an idea or a plan. No file holds a copy, so one that is too long is refused, never cut."""

import sys

from echokeep.base.errors import usage_error
from echokeep.base.files import unix_newlines
from echokeep.model.propose import clean

LINE_CHARACTERS = 1000
PASSAGE_CHARACTERS = 20_000


def passage(text: str, name: str, *, limit: int = PASSAGE_CHARACTERS) -> str:
    if len(text) > limit:
        raise usage_error(f"the {name} has {len(text):,} characters", fix=f"Shorten it to {limit:,}.")
    return clean(unix_newlines(text), limit=sys.maxsize).strip()


def line(text: str, name: str) -> str:
    """A title or a step: one line, and not an empty one."""
    if words := passage(text, name, limit=LINE_CHARACTERS).split():
        return " ".join(words)
    raise usage_error(f"the {name} is empty", fix="Give it some text outside any <private> block.")

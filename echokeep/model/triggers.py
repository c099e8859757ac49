"""When a lesson applies, as its writer states it: `KIND:PATTERN`."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from echokeep.base.errors import usage_error

TriggerKind = Literal["command", "path", "text", "error", "prompt"]
KINDS: tuple[TriggerKind, ...] = get_args(TriggerKind)
# A tag `when:KIND:PATTERN` carries a trigger wherever the entry's text goes.
WHEN_TAG = "when:"
MAX_PATTERN = 300

_KIND = rf"(?:{'|'.join(KINDS)})[ \t]?:"
# A comma inside a pattern separates nothing, unless a kind follows it.
_SEPARATOR = re.compile(rf"[,;][ \t]*+(?=`*+{_KIND})", re.IGNORECASE)
_WHEN_LINE = re.compile(r"^[ \t]*+(?:[-*+][ \t]++)?\*\*when(?:\*\*[ \t]*+:|:\*\*)(.*)", re.IGNORECASE | re.MULTILINE)
_LIKE_A_TRIGGER = re.compile(rf"`*(?:[a-z]+:[^\s/]|{_KIND})", re.IGNORECASE)


class Trigger(NamedTuple):
    kind: TriggerKind
    pattern: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.pattern}"

    @property
    def tag(self) -> str:
        return f"{WHEN_TAG}{self}"


def _unquoted(text: str) -> str:
    text = text.strip()
    while len(text) > 1 and text[0] == text[-1] == "`":
        text = text[1:-1].strip()
    return text


def read_trigger(text: str) -> Trigger | None:
    """None if the text is no trigger. Letter case in the kind, spacing and backticks do not count."""
    kind, _, pattern = _unquoted(text[: 4 * MAX_PATTERN]).partition(":")
    kind, pattern = kind.strip().lower(), " ".join(_unquoted(pattern).split())
    return Trigger(kind, pattern) if kind in KINDS and 0 < len(pattern) <= MAX_PATTERN else None


def parse_trigger(text: str) -> Trigger:
    """The same, for an argument."""
    if trigger := read_trigger(text):
        return trigger
    raise usage_error(
        f"{text[:60]!r} is no trigger",
        fix=f"Write KIND:PATTERN, such as 'command:pip install'. KIND is one of {', '.join(KINDS)}, "
        f"and a pattern has at most {MAX_PATTERN} characters.",
    )


def read_when(value: str) -> list[Trigger]:
    """The triggers after `**When**:`, or none unless that is all it holds: the same words also start prose."""
    value = value.strip().rstrip(",;")
    if len(value) > 4 and value.startswith("`` ") and value.endswith(" ``"):
        return list(filter(None, [read_trigger(value[3:-3])]))
    whole = _unquoted(value) if value.count("`") == 2 else value
    found = [read_trigger(part) for part in _SEPARATOR.split(whole)]
    return list(filter(None, found)) if all(found) else []


def as_written(trigger: Trigger) -> str:
    """What follows `**When**:`. Double backticks hold one trigger, whatever is in its pattern."""
    return (
        f"`{trigger}`" if read_when(f"`{trigger}`") == [trigger] and "`" not in trigger.pattern else f"`` {trigger} ``"
    )


def is_misspelt(value: str) -> bool:
    """Whether what follows `**When**:` was meant as triggers, and is none."""
    return bool(_LIKE_A_TRIGGER.match(value.strip())) and not read_when(value)


def written_triggers(tags: Iterable[str], content: str) -> list[Trigger]:
    """Those that an entry's own text states: in its tags, or on a `**When**:` line of its body."""
    tagged = [read_trigger(tag[len(WHEN_TAG) :]) for tag in tags if tag.startswith(WHEN_TAG)]
    lines = _WHEN_LINE.findall(content) if "**" in content else []
    return list(dict.fromkeys([*filter(None, tagged), *(trigger for line in lines for trigger in read_when(line))]))

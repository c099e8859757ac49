"""Whether a stated trigger fires. No pattern is a regular expression, so none can make this slow."""

import re
from functools import lru_cache

from echokeep.model.triggers import Trigger
from echokeep.search.triggers import paths
from echokeep.search.triggers.command_patterns import call_of, command_patterns
from echokeep.search.triggers.moment import Moment

_command_patterns = lru_cache(maxsize=1024)(command_patterns)


def fires(trigger: Trigger, moment: Moment) -> bool:
    match trigger.kind, moment.kind:
        case "command", "command":
            patterns = _command_patterns(trigger.pattern)
            return bool(patterns) and all(any(map(pattern.matches, moment.commands)) for pattern in patterns)
        case "path", "edit" | "read" | "command":
            return any(paths.matches(trigger.pattern, path) for path in moment.files)
        case ("text", "edit") | ("error", "failure") | ("prompt", "prompt"):
            return has_phrase(moment.folded, trigger.pattern)
    return False


def has_phrase(folded: str, pattern: str) -> bool:
    """`*` stands for anything. The phrase starts where a word does, so `port` is not in `import`."""
    first, *others = (piece.strip() for piece in " ".join(pattern.casefold().split()).split("*"))
    at = folded.find(first)
    while (
        at > 0 and first[:1].isascii() and first[:1].isalnum() and folded[at - 1].isascii() and folded[at - 1].isalnum()
    ):
        at = folded.find(first, at + 1)
    if at < 0:
        return False
    at += len(first)
    for piece in others:
        if (at := folded.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


class StatedTriggers:
    """Many triggers, of which a moment tries only those whose longest piece it holds."""

    def __init__(self) -> None:
        self._by_kind: dict[str, dict[str, list[tuple[int, Trigger]]]] = {}

    def add(self, pk: int, trigger: Trigger) -> None:
        self._by_kind.setdefault(trigger.kind, {}).setdefault(_longest_piece(trigger), []).append((pk, trigger))

    def firing(self, moment: Moment) -> list[tuple[int, Trigger]]:
        likely: list[tuple[int, Trigger]] = []
        for kind, by_piece in self._by_kind.items():
            if text := _searched(kind, moment):
                likely += [each for piece, listed in by_piece.items() if piece in text for each in listed]
        firing = {trigger for trigger in {trigger for _, trigger in likely} if fires(trigger, moment)}
        return [each for each in likely if each[1] in firing]


def _searched(kind: str, moment: Moment) -> str:
    match kind, moment.kind:
        case "command", "command":
            calls = [call_of(form) for command in moment.commands for form in command.forms]
            return " ".join(
                {word for call in calls for word in (call.program, *call.operands, *call.options, *call.written)}
            )
        case "path", _:
            return " ".join(moment.files)
        case ("text", "edit") | ("error", "failure") | ("prompt", "prompt"):
            return moment.folded
    return ""


def _longest_piece(trigger: Trigger) -> str:
    """Something that every moment holds at which the trigger fires."""
    if trigger.kind == "command":
        calls = [pattern.call for pattern in command_patterns(trigger.pattern)]
        text = " ".join(word for call in calls for word in (call.program, *call.operands, *call.options))
    elif trigger.kind == "path":
        text = re.split(r"[\[{]", trigger.pattern)[0].replace("?", "*")
    else:
        text = trigger.pattern.casefold()
    return max(re.split(r"[*/\s]|(?<![^ /])\.", text), key=len)

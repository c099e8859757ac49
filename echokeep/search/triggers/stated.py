"""Whether a stated trigger fires. No pattern is a regular expression, so none can make this slow."""

from functools import lru_cache

from echokeep.model.triggers import Trigger
from echokeep.search.triggers import paths
from echokeep.search.triggers.command_patterns import command_patterns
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

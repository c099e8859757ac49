"""Comparing the commands of a session: which one is another try at a failed one, and which only looks around."""

import re

# What an agent adds to a command in order to see its output, or to be in the right folder.
_TRIMMINGS = re.compile(r"^cd [^&;]+&& | 2>&1| 2>/dev/null| \| ?(?:head|tail|grep|cat|tee)\b.*")
_LOOKS = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|fd|wc|which|type|pwd|echo|tree|stat|file|diff|test|\[|sleep|ps|cd|sed -n"
    r"|command -v|git (?:-C \S+ )?(?:status|diff|log|show|branch|grep|blame|rev-parse))(?: |$)|.* --(?:version|help)$"
)
_SEPARATOR = re.compile(r" ?(?:&&|\|\||;) ?")
_WORD = re.compile(r"[^\s=]+")


def core(command: str) -> str:
    return _TRIMMINGS.sub("", " ".join(command.split()))


def only_looks(command: str) -> bool:
    return all(_LOOKS.match(part) and ">" not in part for part in _SEPARATOR.split(core(command)))


def is_variant(failed: str, other: str) -> bool:
    """Whether `other` is the failed command put another way: with more words, or with one word changed."""
    before, after = _WORD.findall(core(failed)), _WORD.findall(core(other))
    if only_looks(other) or not before:
        return False
    lost = [word for word in before if word not in after]
    if not lost:
        return True
    # A changed argument makes it another job; a changed program or option does not.
    return len(lost) == 1 and len(before) > 1 and (lost[0] == before[0] or lost[0].startswith("-"))

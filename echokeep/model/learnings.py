"""Picking the learnings out of a block of text, such as an agent's closing message."""

import re

from echokeep.base.files import unix_newlines
from echokeep.model.private import strip_private

_SUBJECT = (
    r"(?:key |main )?"
    r"(?:learnings?|lessons?(?: learn(?:ed|t))?|takeaways?|insights?|gotchas?|what (?:i|we) learn(?:ed|t))"
)
_SECTION = re.compile(rf"[#*_\s\d.]{{0,12}}{_SUBJECT}[:*_\s]{{0,8}}", re.IGNORECASE)
_LABELLED = re.compile(
    rf"[-*+_\s]{{0,8}}(?:{_SUBJECT}|learn(?:ed|t)|til|remember|decision)[*_]{{0,2}}:[*_]{{0,2}}\s(.+)", re.IGNORECASE
)
_ITEM = re.compile(r" ?(?:[-*+•]|\d{1,3}[.)])\s+(.+)")
_FEWEST_WORDS = 3


def learnings(text: str) -> list[str]:
    """The items under a heading such as "Key Learnings", and lines that start like "Lesson: ..."."""
    found: list[list[str]] = []
    in_section = in_item = in_fence = False
    for line in unix_newlines(strip_private(text)).removeprefix("\ufeff").split("\n"):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        in_fence ^= is_fence
        if in_item and line[:1].isspace() and line.strip():
            found[-1].append(line)
        elif in_fence or is_fence or not line.strip():
            continue
        elif _SECTION.fullmatch(line):
            in_section, in_item = True, False
        elif match := _LABELLED.match(line) or (_ITEM.match(line) if in_section else None):
            found.append([match[1]])
            in_item = True
        else:
            # A sentence may introduce the list; a heading, or prose after the list, ends the section.
            in_section = in_section and not in_item and not line.startswith("#")
            in_item = False
    items = ("\n".join(lines).strip() for lines in found)
    return [item for item in dict.fromkeys(items) if len(item.split()) >= _FEWEST_WORDS or not item.isascii()]

"""Which section of a report a heading stands for, however it is numbered or worded."""

import re

from echokeep.base.markdown import LABEL_LEVEL, Block

IDENTITY = "Self-Identification"
VISIBILITY = "Visibility"
PRODUCTION = "Production"
SOURCING = "Sourcing"
UNRESOLVED = "Unresolved/Pending"
ROLE_CHANGE = "Role Change"
OTHERS = "Other Conversations"

# The required sections, each with the hint that `levelset new` puts under it.
HINTS = {
    IDENTITY: "<!-- Who you are, your tier and your role. Say so if your role has changed. -->",
    VISIBILITY: "<!-- What you can see and reach, and what you cannot. -->",
    PRODUCTION: "<!-- Each file that you made or edited, as a list, with its path in backticks. -->",
    SOURCING: "<!-- Where your information came from. Label an item 'off the record' to keep it in this file. -->",
    UNRESOLVED: "<!-- Each open question or unfinished task, as a list; or 'None'. -->",
}

# The first that fits decides: "what I have not done" is no production.
_WORDINGS = {
    name: re.compile(rf"\b(?:{words})\b")
    for name, words in {
        ROLE_CHANGE: r"role (?:change[sd]?|evolution|shift)|change (?:of|in) role",
        OTHERS: r"(?:other|known) (?:conversations|agents)|conversation awareness",
        UNRESOLVED: r"unresolved|pending|outstanding|unfinished|remaining|remains|open|to ?dos?|next steps|blockers"
        r"|loose ends|left|(?:not|nt|\w+nt(?<=[sed]nt)) (?:yet )?(?:done|finished|completed)",
        SOURCING: r"sourcing|sources?(?! (?:files?|code))|provenance|the record",
        IDENTITY: r"(?:self )?identification|identity|who (?:i am|am i|you are|are you)|what i am|about me",
        VISIBILITY: r"visibility|visible|sees?|seen|access|what i know",
        PRODUCTION: r"production|produced|done|made|created|built|did|outputs?|deliverables|artifacts|completed"
        r"|(?:my|the) work|files (?:changed|touched|modified|edited)|changes",
    }.items()
}
_PROPER = re.compile(r"self identification|visibility|production|sourcing|unresolved(?: pending)?|pending|role change")


def section_of(heading: str) -> str | None:
    words = _words(heading)
    # In "Production (nothing pending)" the proper name outranks the remark.
    proper = _PROPER.match(words)
    return next((name for name, wording in _WORDINGS.items() if wording.search(proper[0] if proper else words)), None)


def split_sections(blocks: list[Block]) -> dict[str, list[Block]]:
    """The blocks under each known heading, subheadings included."""
    sections: dict[str, list[Block]] = {}
    current: list[Block] | None = None
    level = 0
    headings = [block for block in blocks if block.kind == "heading"]
    for block in blocks:
        if block.kind == "heading" and not _is_title(block, headings):
            name = section_of(block.text)
            nested = current is not None and (block.level > level or (block.level == LABEL_LEVEL and not name))
            if not nested or _PROPER.fullmatch(_words(block.text)):
                current, level = sections.setdefault(name, []) if name else None, block.level
                continue
        if current is not None and block.kind != "rule":
            current.append(block)
    return sections


def _is_title(block: Block, headings: list[Block]) -> bool:
    if block is not headings[0] or _PROPER.match(_words(block.text)):
        return False
    alone = block.level == 1 and len(headings) > 1 and all(other.level > 1 for other in headings[1:])
    return alone or "levelset" in block.text.lower()


def _words(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub("['’]", "", heading.lower())))
    return re.sub(r"^(?:(?:section|part) )?(?:(?:[ivx]{1,4}|[a-h]) )?(?=self|vis|prod|sourc|unres|pend)", "", words)

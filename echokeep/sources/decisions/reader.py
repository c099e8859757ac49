"""A decision record becomes one draft. Other Markdown is split as instructions are."""

import re
from dataclasses import dataclass, field, replace
from posixpath import basename
from urllib.parse import unquote

from echokeep.base.front_matter import read_front_matter
from echokeep.model.entries import Draft
from echokeep.model.rules import STEP, split_rules, without_comments, without_private

ROLE = "decisions"
_TITLE = re.compile(r"^# ++(\S.*)|^(\S.*)\n={3,}+ *+$", re.MULTILINE)
_STATUS = re.compile(r"^[ *_>|#-]{0,9}status[*_]{0,2} *+(?:[:|]|$)[^a-z]{0,20}+([a-z]++)", re.I | re.M)
_SECTION = re.compile(r"^#{2,6} ++(.*)", re.MULTILINE)
_ABOUT_ITSELF = re.compile(r"\W*+(?:status|links|metadata|related|more information|supersede|superce)", re.I)
_RELATION = re.compile(
    r"(?P<partly>part(?:ial)?ly |partial |not )?\b"
    r"(?:(?P<newer>(?:super[sc]eded|replaced)[ _-]by)|super[sc]edes)\b(?P<rest>.{0,400})",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"(?:[\s*_:|,&\"'`]|\band\b)*+(?:\[[^\]]*+\]\((?P<link>[^()#]++)[^()]*+\)|(?P<file>[\w./-]+\.md)"
    r"|\[{0,2}(?:[a-z]{2,8}[ _-]?)?#?(?P<number>\d{1,5})\b(?![-.]\d)\]{0,2})",
    re.IGNORECASE,
)
_NOT_IN_FORCE = ("superseded", "superceded", "replaced", "deprecated", "rejected", "obsolete", "withdrawn")


@dataclass
class Record:
    drafts: list[Draft]
    private: list[str]
    in_force: bool = True
    # Other records, each by its file's name or its number.
    newer: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)


def read_record(text: str, name: str, *, is_record: bool) -> Record:
    """`name` is the file's path in its checkout. Without `is_record`, it is one only if it has a decision."""
    public, private = without_private(text)
    matter = read_front_matter(public)
    body = without_comments(matter.body)
    heading = _TITLE.search(body)
    title = matter.fields.get("title") or matter.title or (heading and (heading[1] or heading[2])) or basename(name)
    blank = Draft(" ".join(title.split()), "", ROLE, "notes", source=name, origin="human", category="decision")
    if not is_record and not any(section.lower().startswith("decision") for section in _SECTION.findall(body)):
        rules = split_rules(matter.body, matter.body_line)
        drafts = [replace(blank, title=STEP.join(r.context) or title, content=r.text, line=r.line) for r in rules]
        return Record(drafts, private)

    stated = "".join(f"{key}: {value}\n" for key, value in matter.fields.items()) + _head(body)
    status = found[1].lower() if (found := _STATUS.search(stated)) else ""
    draft = replace(blank, content=body.strip(), tags=(f"status:{status}",) if status else ())
    record = Record([draft] if draft.content else [], private, status not in _NOT_IN_FORCE)
    for relation in _RELATION.finditer(stated):
        if not relation["partly"]:
            (record.newer if relation["newer"] else record.older).extend(_references(relation["rest"]))
    return record


def _head(body: str) -> str:
    """Where a record speaks of itself. Its prose may well say that one library was replaced by another."""
    top, *sections = _SECTION.split(body)
    pairs = zip(sections[::2], sections[1::2], strict=True)
    return "\n".join([top, *(f"{heading}{text}" for heading, text in pairs if _ABOUT_ITSELF.match(heading))])


def _references(text: str) -> list[str]:
    names, position = [], 0
    while found := _REFERENCE.match(text, position):
        names.append(
            str(int(found["number"])) if found["number"] else basename(unquote(found["link"] or found["file"]))
        )
        position = found.end()
    return names

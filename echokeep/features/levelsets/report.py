"""Reading a levelset report. Nothing that is off the record, and no secret, gets past this module."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from echokeep.base.dates import parse_date
from echokeep.base.front_matter import key_of, read_front_matter
from echokeep.base.markdown import Block
from echokeep.features.levelsets import layout, sections
from echokeep.features.levelsets.blocks import read_blocks
from echokeep.features.levelsets.off_record import WITHHELD, Record, on_the_record
from echokeep.features.levelsets.paths import produced
from echokeep.model.propose import content_hash

CHECKPOINT_TYPE = "levelset-checkpoint"
# Each required field, and what else it is called.
FIELDS = {
    "conversation_name": ("conversation",),
    "capabilities": ("tier", "capability", "capability_tier"),
    "primary_role": ("role",),
    "last_known_repo_state": ("repo_state", "commit", "last_commit"),
    "vault_file_count": ("file_count",),
    "status": (),
}
TIERS = {1: "Tier 1 - Direct Repo Access", 2: "Tier 2 - Push With Approval", 3: "Tier 3 - Read Only"}

_TIER = re.compile(r"(?:^|tier)[\W_]{0,3}(?:(1|one|i)|(2|two|ii)|(3|three|iii))\b", re.IGNORECASE)
_COMMIT = re.compile(r"(?P<named>commit\W{1,3})?\b(?P<hash>[0-9a-f]{7,64})\b", re.IGNORECASE)
_STATED = re.compile(r"[\s*_]*+(?P<key>[A-Za-z][A-Za-z _-]{1,30}+)[*_]{0,2}:[\s*_]*+(?P<value>.+)")
_DAY_IN_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)(?!\d)")
_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->\n?", re.DOTALL)
_WRAPPED = re.compile(r"\s*+(`{3,}+)(?:markdown|md|yaml)?\n(?=\s*+(?:---|#))", re.IGNORECASE)
_NOTHING = re.compile(
    r"[\W_]*+(?:(?:none|nothing|n/?a|no (?:open|pending|unresolved) \w+|no changes?)"
    r"(?: (?:pending|open|unresolved|yet|so far|at (?:this time|present)))?[\W_]*+)?",
    re.IGNORECASE,
)
_TICKED = re.compile(r"\[[xX]\]|~~.*~~$")


@dataclass(frozen=True)
class Report:
    conversation: str
    agent: str
    tier: int | None
    role: str
    status: str
    commit: str | None
    date: str | None  # as stated: a day, or a UTC time
    made: dict[str, bool]  # each path, and whether it is meant to exist
    unresolved: list[str]
    role_change: list[str]
    knows_of: list[str]
    missing_fields: list[str]
    missing_sections: list[str]
    empty_sections: list[str]
    problems: list[str]
    body: str
    record: Record

    @property
    def digest(self) -> str:
        return content_hash(self.record.public.replace(WITHHELD, ""))

    @property
    def is_blank(self) -> bool:
        """Not filled in yet, so that it says nothing and replaces no earlier report."""
        return not self.body or len(self.empty_sections) == len(sections.HINTS)

    def shortcomings(self) -> list[str]:
        return [
            *self.problems,
            *(f"the field `{name}` is missing" for name in self.missing_fields),
            *(f"the section {name} is missing" for name in self.missing_sections),
            *(f"the section {name} is empty" for name in self.empty_sections),
        ]


def is_checkpoint(path: Path, text: str) -> bool:
    """One of ours under any name, or one that was merged by hand."""
    fields = read_front_matter(text).fields
    if fields.get("type") == CHECKPOINT_TYPE or layout.checkpoint_number(path) is not None:
        return True
    return "checkpoint" in path.name.lower() and not _field(fields, "conversation_name")


def read_report(text: str, path: Path, root: Path) -> Report:
    """`root` is the checkout against which the paths in it are read."""
    # Pasted from a chat, a report often comes in a code fence.
    if wrapped := _WRAPPED.match(text):
        text = "\n" * wrapped[0].count("\n") + text[wrapped.end() :].replace(f"\n{wrapped[1]}\n", "\n\n", 1)
    record = on_the_record(text)
    matter = read_front_matter(record.public)
    body = _COMMENT.sub("", matter.body)
    blocks = read_blocks(body.split("\n"))
    found = sections.split_sections(blocks)
    answered = sections.split_sections(read_blocks(_COMMENT.sub("", matter.body.replace(WITHHELD, "…")).split("\n")))
    opening = next((index for index, block in enumerate(blocks[1:], 1) if block.kind == "heading"), len(blocks))
    stated = dict(reversed(list(_statements([*blocks[:opening], *found.get(sections.IDENTITY, [])]))))

    def field(name: str) -> str:
        return _field(matter.fields, name) or _field(stated, name)

    problems = [matter.problem] if matter.problem else []
    tier = _tier(matter.fields.get("tier", ""), field("capabilities"), stated.get("tier", ""))
    if field("capabilities") and not tier:
        problems.append("`capabilities` names no tier 1, 2 or 3")
    try:
        date = _date(field("date") or field("timestamp") or field("created"))
    except ValueError as error:
        date = None
        problems.append(f"{error}; write it as YYYY-MM-DD")
    commits = sorted(_COMMIT.finditer(field("last_known_repo_state")), key=lambda match: not match["named"])
    return Report(
        conversation=field("conversation_name") or _name_from(path),
        agent=field("agent"),
        tier=tier,
        role=field("primary_role"),
        status=field("status"),
        commit=commits[0]["hash"].lower() if commits else None,
        date=date or _day_in(path.name),
        made=produced(found.get(sections.PRODUCTION, []), root),
        unresolved=_items(found.get(sections.UNRESOLVED, [])),
        role_change=_items(found.get(sections.ROLE_CHANGE, []), field("role_change")),
        knows_of=_items(found.get(sections.OTHERS, []), field("known_conversations")),
        missing_fields=[name for name in FIELDS if not _field(matter.fields, name)],
        missing_sections=[name for name in sections.HINTS if name not in answered],
        empty_sections=[name for name in sections.HINTS if answered.get(name) == []],
        problems=problems,
        body=body.strip(),
        record=record,
    )


def _field(fields: dict[str, str], name: str) -> str:
    values = (fields.get(key, "") for key in (name, *FIELDS.get(name, ())))
    return " ".join(next(filter(None, values), "").split())


def _statements(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    """Fields that the body states, as in `- **Tier**: 2`, for reports with no front matter."""
    for block in blocks:
        for line in [": ".join(block.cells[:2])] if block.kind == "row" else block.lines:
            if match := _STATED.fullmatch(line):
                key = key_of(match["key"])
                yield "conversation" if key == "name" else key, match["value"].strip(' *`"')


def _tier(*values: str) -> int | None:
    return next((match.lastindex for match in map(_TIER.search, values) if match), None)


def _date(value: str) -> str | None:
    if ":" in value:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")
    if value and not parse_date(value):
        raise ValueError("`date` is not a date")
    return parse_date(value)


def _day_in(name: str) -> str | None:
    match = _DAY_IN_NAME.search(name)
    with suppress(ValueError):
        return parse_date("-".join(match.groups())) if match else None
    return None


def _name_from(path: Path) -> str:
    stem = layout.original_name(path)[: -len(".md")]
    words = re.split(r"[\W_]+", re.sub("(?i)levelset", " ", _DAY_IN_NAME.sub(" ", stem)))
    name = "-".join(word for word in words if word and not re.fullmatch(r"(?i)v?\d+|report", word))
    return name or (path.parent.parent.name[1:] if layout.is_anchor(path) else stem)


def _items(blocks: list[Block], *stated: str) -> list[str]:
    """One line for each list item, table row or paragraph that says something."""
    texts = [*stated]
    for block, below in zip(blocks, [*blocks[1:], None], strict=False):
        # A subheading with nothing under it is an item itself.
        is_item = block.kind == "heading" and (below is None or below.kind == "heading")
        if block.kind == "row":
            texts.append(" — ".join(filter(None, block.cells)))
        elif is_item or block.kind in ("item", "paragraph", "code"):
            texts.append(block.text.removeprefix("[ ] "))
    return list(dict.fromkeys(text for text in texts if not _NOTHING.fullmatch(text) and not _TICKED.match(text)))

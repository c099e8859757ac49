"""A checkpoint's text. It is a list of facts, each with its source, and can be read back as one."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from echokeep.base.front_matter import write_front_matter
from echokeep.features.levelsets.flags import Flag
from echokeep.features.levelsets.report import CHECKPOINT_TYPE, Report
from echokeep.features.levelsets.signals import Signal
from echokeep.memory.context import Context
from echokeep.model.redaction import redact

ROSTER = "Roster"
MADE = "Who made what"
UNRESOLVED = "Unresolved"
SIGNALS = "Open signals"
FLAGS = "Flags"
CHANGES = "Changes since the last checkpoint"

_LINE = re.compile(r"- \*\*(?P<who>(?:[^*\\]|\\.)++)\*\*: (?P<text>.*) \(from `(?P<source>[^`]*)`\)")
_SEAL = re.compile(r"^seal: (.*)\n", re.MULTILINE)


class Fact(NamedTuple):
    """One line. Every field is Markdown already."""

    section: str
    who: str
    text: str
    source: str

    def __str__(self) -> str:
        return f"- **{self.who}**: {self.text} (from `{self.source}`)"


def inline(text: str) -> str:
    """Someone's words on one line, unable to open a tag, a link or a code span that they do not close."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    pieces = re.split(r"(?<![`\\])(`[^`]++`)(?!`)", " ".join(printable.split()))
    return "".join(piece if n % 2 else re.sub(r"([\\<`]|(?<=\])\()", r"\\\1", piece) for n, piece in enumerate(pieces))


def code(path: str) -> str:
    return inline(f"`{path.replace('`', ' ')}`")


def _who(name: str) -> str:
    return inline(name).replace("*", r"\*") or "?"


def source_of(path: Path, root: Path) -> str:
    return code(redact(os.path.relpath(path, root)))[1:-1]


def report_facts(report: Report, source: str) -> Iterator[Fact]:
    who = _who(report.conversation)
    about = {
        "role": report.role or "not stated",
        "status": report.status,
        "role change": ", ".join(report.role_change),
        "knows of": ", ".join(report.knows_of),
    }
    details = (f"{label}: {inline(value)}" for label, value in about.items() if value)
    yield Fact(ROSTER, who, "; ".join([f"Tier {report.tier or 'not stated'}", *details]), source)
    yield from (Fact(MADE, who, code(path), source) for path in report.made)
    yield from (Fact(UNRESOLVED, who, inline(item), source) for item in report.unresolved)


def signal_fact(signal: Signal, root: Path) -> Fact:
    text = inline(f"{signal.type} ({signal.priority}) to {signal.to}: {signal.subject}")
    return Fact(SIGNALS, _who(signal.sender), text, source_of(signal.path, root))


def flag_fact(flag: Flag, root: Path) -> Fact:
    text = ": ".join(filter(None, [flag.finding.message, ", ".join(map(code, flag.files))]))
    return Fact(FLAGS, _who(flag.conversation), text, source_of(Path(flag.finding.path or ""), root))


def fingerprint(facts: Iterable[Fact]) -> str:
    return "sha256-" + sha256("\n".join(f"{fact.section} {fact}" for fact in facts).encode()).hexdigest()


def render(number: int, at: str, facts: list[Fact], changes: list[Fact] | None) -> str:
    """`changes` is None for the first checkpoint."""
    parts = [f"\n# Levelset checkpoint {number}\n\nWritten by echokeep. Do not edit it: write a new report instead.\n"]
    for section in (ROSTER, MADE, UNRESOLVED, SIGNALS, FLAGS, CHANGES):
        lines = [str(fact) for fact in (*facts, *(changes or ())) if fact.section == section]
        nothing = "This is the first checkpoint." if section == CHANGES and changes is None else "None."
        parts.append(f"\n## {section}\n\n" + "\n".join(lines or [nothing]) + "\n")
    fields: dict[str, str | int] = {
        "type": CHECKPOINT_TYPE,
        "checkpoint": number,
        "date": at,
        "inputs": fingerprint(facts),
    }
    body = "".join(parts)
    return write_front_matter(fields | {"seal": _seal(write_front_matter(fields) + body)}) + body


def _seal(text: str) -> str:
    return "sha256-" + sha256(text.rstrip().encode()).hexdigest()


def is_intact(text: str) -> bool:
    """The seal travels in the file, so a clone or a rebuilt store can tell too."""
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == _seal(text[: seal.start()] + text[seal.end() :])


def read_checkpoint(ctx: Context, root: Path, path: Path) -> str:
    """Empty if it is gone, or unusable: then it has its finding from the queue."""
    with suppress(BadFile):
        return read_text(path, limit=ctx.settings.limits.file_bytes, setting="limits.file_bytes", within=root) or ""
    return ""


def read_facts(text: str) -> Iterator[Fact]:
    section = ""
    for line in text.split("\n"):
        if line.startswith("## "):
            section = line[3:]
        elif section != CHANGES and (match := _LINE.fullmatch(line)):
            yield Fact(section, match["who"], match["text"], match["source"])

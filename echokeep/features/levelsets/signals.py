"""Signals: short messages between conversations, one file each."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import get_args

from echokeep.api.signals import Priority, SignalType
from echokeep.base.errors import BadFile, EchokeepError, usage_error
from echokeep.base.files import decode, stamp, unix_newlines, write_atomic
from echokeep.base.front_matter import quoted, read_front_matter, write_front_matter
from echokeep.base.retry import retry
from echokeep.features.levelsets import layout
from echokeep.features.levelsets.off_record import WITHHELD, on_the_record
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.store.projects import Project

_TYPE = re.compile("|".join(name[:7] for name in get_args(SignalType)), re.IGNORECASE)
_CLOSED = re.compile(r"\W*(?:ack|resolved|closed|done|complete|cancel|withdrawn|superseded|answered)", re.IGNORECASE)
_EVERYONE = {"all", "any", "anyone", "everyone", "allconversations", "allagents", "*", ""}
_SUBJECT_LENGTH = 300


@dataclass(frozen=True)
class Signal:
    id: str
    path: Path
    date: str
    sender: str
    to: str
    type: str
    priority: str
    status: str
    subject: str
    body: str
    collisions: tuple[str, ...]  # what a COLLISION of ours was raised for

    @property
    def is_open(self) -> bool:
        return not _CLOSED.match(self.status)


def read_signal(ctx: Context, project: Project, path: Path) -> Signal | None:
    """None if the file is gone."""
    data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=project.checkout_of(path))
    if not data:
        return None
    matter = read_front_matter(on_the_record(decode(data, path)).public)
    fields = {key: " ".join(value.split()) for key, value in matter.fields.items()}
    named = _TYPE.search(fields.get("type") or path.name)
    if not named or not fields:
        raise BadFile(
            "SIGNAL_INVALID",
            "`type` is not ESCALATE, BLOCK, COLLISION or DISCOVERY" if fields else "it has no front matter",
            fix="Start the file with `date`, `from`, `to`, `type`, `priority`, `status` and `subject` between `---`.",
            path=path,
        )
    kind = next(name for name in get_args(SignalType) if name.startswith(named[0].upper()))
    priority = fields.get("priority", "").lower() or "normal"
    return Signal(
        id=path.stem,
        path=path,
        date=fields.get("date", ""),
        sender=fields.get("from") or "unknown",
        to=fields.get("to") or "all",
        type=kind,
        priority="urgent" if kind == "COLLISION" or re.match(r"\W*(?:urgent|critical)", priority) else priority,
        status=fields.get("status", "").lower() or "open",
        subject=fields.get("subject") or "(no subject)",
        body=matter.body.replace(WITHHELD, "").strip(),
        collisions=tuple(fields.get("collisions", "").split()),
    )


def all_signals(ctx: Context, project: Project) -> list[Signal]:
    """Urgent ones first. Copies in worktrees are one signal, which is closed once any of them is."""
    found: dict[str, Signal] = {}
    for checkout in project.checkouts:
        for path in layout.children(layout.folder(checkout, layout.SIGNALS)):
            # A bad file has its finding from the queue, and must not hold back the others.
            with suppress(BadFile):
                signal = read_signal(ctx, project, path) if layout.is_signal_name(path.name) else None
                if signal and (signal.id not in found or (found[signal.id].is_open and not signal.is_open)):
                    found[signal.id] = signal
    return sorted(found.values(), key=lambda signal: (signal.priority != "urgent", signal.date, signal.id))


def names_of(agents: Iterable[str], newest: dict[str, tuple[float, int | None]]) -> list[str]:
    """A conversation also answers to its tier, which is whom an ESCALATE is for."""
    keys = list(map(layout.name_key, agents))
    return [*keys, *(f"tier {newest[key][1]}" for key in keys if key in newest)]


def is_addressed(to: str, names: Iterable[str]) -> bool:
    """Whether `to`, a list of names, takes in someone who goes by one of these."""
    parts = [to, *to.split(","), *re.split(r"[,;&()]| and ", to)]
    addressees = {layout.name_key(part) for part in parts if part.strip()}
    return bool(addressees & (_EVERYONE | set(map(layout.name_key, names))))


def send(
    ctx: Context,
    project: Project,
    *,
    kind: SignalType,
    sender: str,
    to: str,
    subject: str,
    body: str = "",
    priority: Priority = "normal",
    collisions: Iterable[str] = (),
) -> Path:
    """Write a signal into the main checkout, where every worktree's sessions find it."""
    limit = ctx.settings.of(LevelsetsSettings).file_bytes
    if len(subject) > _SUBJECT_LENGTH:
        raise usage_error(f"the subject is longer than {_SUBJECT_LENGTH} characters", fix="Move the rest to the body.")
    fields = {
        "date": ctx.timestamp(),
        "from": one_line(sender, "the sender"),
        "to": one_line(to, "the addressee"),
        "type": kind,
        "priority": "urgent" if kind == "COLLISION" else priority,
        "status": "open",
        "subject": one_line(subject, "the subject"),
    }
    if marks := " ".join(collisions):
        fields["collisions"] = marks
    head = write_front_matter(fields)
    if len(head.encode()) + len(body.encode(errors="replace")) + 2 > limit:
        raise usage_error(
            f"the signal is longer than {limit:,} bytes", fix="Shorten it, or raise `levelsets.file_bytes`."
        )
    public = clean(on_the_record(unix_newlines(body)).public, limit=limit).strip()
    data = (f"{head}\n{public}\n" if public else head).encode()
    # The hash keeps two clones from choosing one name for different signals.
    stem = f"SIGNAL-{ctx.today()}-{kind}-{sha256(data).hexdigest()[:6]}"
    return layout.create(project.path, layout.SIGNALS, layout.numbered(stem), data)


def one_line(text: str, what: str) -> str:
    """A value that is fit for front matter."""
    line = " ".join(clean(on_the_record(" ".join(text.split())).public).replace(WITHHELD, "").split())
    if not line:
        raise usage_error(f"{what} is empty or off the record", fix="Give one that may be written down.")
    return line


def find(ctx: Context, project: Project, name: str) -> Signal:
    """By id, file name or path, or by an end of the id that only one signal has."""
    wanted = Path(name.strip()).name.lower().removesuffix(".md")
    known = all_signals(ctx, project)
    matches = [signal for signal in known if signal.id.lower() == wanted] or [
        signal for signal in known if wanted and signal.id.lower().endswith(f"-{wanted}")
    ]
    if len(matches) > 1:
        raise usage_error(f"more than one signal's id ends with {wanted}", fix="Give all of it.")
    if not matches:
        raise EchokeepError(
            "SIGNAL_UNKNOWN", f"no signal has the id {name[:80]!r}", fix="See `echokeep signal list --all`."
        )
    return matches[0]


def acknowledge(ctx: Context, signal: Signal, by: str) -> None:
    """Change the `status` line, and no other byte."""
    status = (
        f"status: acknowledged\nacknowledged_by: {quoted(one_line(by, 'the name'))}\n"
        f"acknowledged_at: {quoted(ctx.timestamp())}\n"
    ).encode()
    path = Path(os.path.realpath(signal.path))

    def attempt() -> None:
        seen = stamp(path)
        data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=None) or b""
        spans, lines = read_front_matter(decode(data, path)).lines, data.splitlines(keepends=True)
        if spans:
            last = max(span.stop for span in spans.values())
            span = spans.get("status", range(last, last))
            end = b"\r\n" if b"\r\n" in data else b"\n"
            before = b"".join(lines[: span.start])
            gap = end if before and not before.endswith((b"\n", b"\r")) else b""
            bom = data[:3] if not before and data.startswith(b"\xef\xbb\xbf") else b""
            data = b"".join([bom, before, gap, status.replace(b"\n", end), *lines[span.stop :]])
        if not spans or stamp(path) != seen:
            raise EchokeepError("SIGNAL_BUSY", "the file is being written to", fix="Try again.", path=path)
        write_atomic(path, data, mode=stat.S_IMODE(path.stat().st_mode))

    retry(attempt, on=EchokeepError, attempts=3, pause=0.05)

"""Appending entries to echo files, the way Rune's own writers expect it done."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.files import sync_folder, unix_newlines
from echokeep.base.retry import retry
from echokeep.memory.context import Context
from echokeep.model.entries import DEFAULT_CONFIDENCE, Draft, Proposal
from echokeep.model.private import disarm
from echokeep.model.propose import propose
from echokeep.model.triggers import as_written, written_triggers
from echokeep.sources.echoes import layout, sql, syntax
from echokeep.sources.echoes.indexing import KIND, read_file
from echokeep.sources.echoes.outline import outline
from echokeep.sources.echoes.reader import read_echoes
from echokeep.store.projects import Project

_ROLE_LOCK_STALE_SECONDS = 30


def _one_line(text: str) -> str:
    return " ".join(text.split())


def render(draft: Draft) -> str:
    """An entry in the shape that Rune's indexer reads. Whatever the body holds, it stays one entry."""
    triggers = {trigger.tag: trigger for trigger in written_triggers(draft.tags, "")}
    metadata = {
        "Source": f"`{draft.source.replace('`', '')}`",
        "Category": draft.category,
        "Domain": draft.domain,
        "Confidence": draft.confidence != DEFAULT_CONFIDENCE and f"{draft.confidence:g}",
        "Tags": ", ".join(tag for tag in draft.tags if tag not in triggers),
        "Evidence": draft.evidence,
        "Supersedes": draft.supersedes,
    }
    body = syntax.HEADER_IN_BODY.sub(r"\\", unix_newlines(draft.content).strip("\n").rstrip())
    if syntax.is_metadata(body.lstrip("\\")):
        body = "\\" + body.lstrip()
    while (doubt := outline(body).first_doubt) is not None:
        fence = syntax.LANDMARK.match("\n" + body, doubt)
        assert fence is not None
        body += "\n" + fence["fence"]
    lines = "".join(f"**{key}**: {_one_line(value)}\n" for key, value in metadata.items() if value)
    lines += "".join(f"**When**: {as_written(trigger)}\n" for trigger in triggers.values())
    return f"## {draft.tier.capitalize()} — {_one_line(draft.title)} ({draft.date})\n\n{lines}\n{body}\n"


def prepare(ctx: Context, draft: Draft) -> tuple[str, Proposal]:
    """The redacted text to append for a dated draft, and what the reader will make of it."""
    if not layout.ROLE.fullmatch(draft.role):
        raise usage_error("a role's name holds only letters, digits, `_` and `-`", fix="Choose another role.")
    limit = ctx.settings.limits.entry_bytes
    if len(draft.content) > limit or len(draft.content.encode(errors="replace")) > limit:
        raise EchokeepError(
            "ENTRY_TOO_LARGE",
            f"an entry holds at most {limit:,} bytes",
            fix="Split it, or raise `limits.entry_bytes` in config.toml.",
        )
    text = disarm(render(propose(draft, entry_bytes=limit).draft))
    drafts = read_echoes(text, role=draft.role).drafts
    if not drafts or not drafts[0].content:
        raise usage_error("there is nothing to save", fix="Give some text outside `<private>` blocks.")
    return text, propose(drafts[0], entry_bytes=limit)


@contextmanager
def folder_lock(lock: Path, *, attempts: int, pause: float, stale_after: float | None = None) -> Iterator[None]:
    """One of Rune's locks: a folder that exists while it is held."""

    def take() -> None:
        with suppress(OSError):
            if stale_after is not None and abs(time.time() - lock.stat().st_mtime) > stale_after:
                lock.rmdir()
        lock.mkdir(parents=True)

    try:
        retry(take, on=FileExistsError, attempts=attempts, pause=pause)
    except FileExistsError:
        raise EchokeepError(
            "LOCK_HELD",
            "another writer holds this lock; nothing was written",
            fix="Try again. If no agent is running, remove the folder.",
            path=lock,
        ) from None
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            lock.rmdir()


@contextmanager
def role_lock(checkout: Path, role: str) -> Iterator[None]:
    lock = layout.role_lock(checkout, role)
    had_folder = lock.parent.exists()
    try:
        with folder_lock(lock, attempts=250, pause=0.02, stale_after=_ROLE_LOCK_STALE_SECONDS):
            yield
    finally:
        if not had_folder:
            with suppress(OSError):
                lock.parent.rmdir()


def append(ctx: Context, project: Project | None, path: Path, entries: list[str]) -> None:
    """Append rendered entries and tell Rune if it is there. The caller holds the file's lock."""
    for _ in range(3):
        before = read_file(ctx, project, path)
        block = "\n".join(entries).encode()
        if before.endswith(b"\r\n"):
            block = block.replace(b"\n", b"\r\n")
        if len(before) + len(block) >= ctx.settings.limits.file_bytes:
            raise EchokeepError(
                "FILE_TOO_LARGE",
                "the file would grow past the limit; nothing was written",
                fix="Run `echokeep compact`, or raise `limits.file_bytes` in config.toml.",
                path=path,
            )
        _append(path, before, block)
        # A writer that takes no lock may have renamed its own copy over ours.
        if read_file(ctx, project, path).count(block) > before.count(block):
            break
    else:
        raise EchokeepError("WRITE_LOST", "another writer keeps replacing the file", fix="Try again.", path=path)
    tell_rune(ctx, project, path)


def tell_rune(ctx: Context, project: Project | None, path: Path) -> None:
    if not project:
        touch_signal(ctx.home.claude_dir / layout.GLOBAL_SIGNAL)
    elif _uses_rune(ctx, project, path):
        touch_signal(project.checkout_of(path) / layout.PROJECT_SIGNAL)


def _uses_rune(ctx: Context, project: Project, path: Path) -> bool:
    if path.is_relative_to(layout.personal_folder(ctx.home, project.path)):
        return False
    with ctx.store.read() as db:
        return layout.shows_rune(project.checkout_of(path)) or sql.others_write(db, project.id, KIND)


def _append(path: Path, before: bytes, block: bytes) -> None:
    newline = b"\r\n" if block.endswith(b"\r\n") else b"\n"
    if before:
        lead = newline if before.endswith(b"\n") else newline * 2
    else:
        lead = f"# {path.parent.name.capitalize()} Echoes\n\n".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:
        file.write(lead + block)
        file.flush()
        os.fsync(file.fileno())
    if not before:
        sync_folder(path.parent)


def touch_signal(signal: Path) -> None:
    """Tell Rune's own search server, which may run beside us, that the echoes changed."""
    signal.parent.mkdir(parents=True, exist_ok=True)
    if not signal.is_symlink():
        signal.touch()

"""Where reports, checkpoints and signals lie, and how they are read and created."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.files import read_bytes, sync_folder, write_atomic

# Kinds of observation.
REPORT = "levelset"
SIGNAL = "levelset_signal"
SYNTHESIS = "levelset_synthesis"

ADMIN = "!ADMIN"
SIGNALS = "!/SIGNALS"
MEMORY = "MEMORY"
REPORT_NAME = "*LEVELSET*.md"
REPORT_FILES = (REPORT_NAME, f"{ADMIN}/{REPORT_NAME}", f"!/{REPORT_NAME}")
SIGNAL_FILES = (f"{SIGNALS}/SIGNAL-*.md",)

_CHECKPOINT_NAME = re.compile(r"LEVELSET-CHECKPOINT-(\d{4,9})\.md")
_ANCHOR_NUMBER = re.compile(r"\.anchor-\d+(?=\.md$)", re.IGNORECASE)


def name_key(name: str) -> str:
    """`Code Authority`, `code-authority` and `CODE_AUTHORITY` are one name."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def is_report_name(name: str) -> bool:
    lowered = name.lower()
    return "levelset" in lowered and lowered.endswith(".md") and "prompt" not in lowered


def is_signal_name(name: str) -> bool:
    return name.lower().startswith("signal-") and name.lower().endswith(".md")


def is_anchor(path: Path) -> bool:
    return path.parent.name.upper() == MEMORY and path.parent.parent.name.startswith(".")


def original_name(path: Path) -> str:
    """The name that a report shares with its anchored copies."""
    return _ANCHOR_NUMBER.sub("", path.name)


def checkpoint_name(number: int) -> str:
    return f"LEVELSET-CHECKPOINT-{number:04}.md"


def checkpoint_number(path: Path) -> int | None:
    match = _CHECKPOINT_NAME.fullmatch(path.name)
    return int(match[1]) if match else None


def checkpoints(root: Path) -> list[Path]:
    """The checkpoints that echokeep wrote, oldest first."""
    numbered = ((checkpoint_number(path), path) for path in children(folder(root, ADMIN)))
    return [path for _, path in sorted(pair for pair in numbered if pair[0] is not None)]


def children(parent: Path) -> list[Path]:
    try:
        return sorted(parent.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def folder(root: Path, relative: str) -> Path:
    """The folder in the letter case that it has on disk, if it is there."""
    for name in relative.split("/"):
        spellings = [root / name] if (root / name).is_dir() else children(root)
        root = next((path for path in spellings if path.name.lower() == name.lower()), root / name)
    return root


def read(path: Path, *, limit: int, within: Path | None) -> bytes | None:
    return read_bytes(path, limit=limit, setting="levelsets.file_bytes", within=within)


def numbered(stem: str, separator: str = "-") -> Iterator[str]:
    return (f"{stem}.md" if number == 1 else f"{stem}{separator}{number}.md" for number in count(1))


def create(root: Path, relative: str, names: Iterable[str], data: bytes) -> Path:
    """Write a whole file under the first of the names that is free. Nothing is ever overwritten."""
    parent = folder(root, relative)
    if not Path(os.path.realpath(parent)).is_relative_to(root):
        raise EchokeepError(
            "SYMLINK_OUTSIDE",
            f"a symbolic link leads out of {root}",
            fix="Replace the link with a folder.",
            path=parent,
        )
    parent.mkdir(parents=True, exist_ok=True)
    temporary = parent / f".echokeep-{os.urandom(4).hex()}.tmp"
    try:
        write_atomic(temporary, data, mode=0o666)
        for name in names:
            try:
                # Unlike a rename, a link fails if the name is taken.
                os.link(temporary, parent / name)
            except FileExistsError as error:
                taken = error
            else:
                sync_folder(parent)
                return parent / name
        raise taken
    finally:
        temporary.unlink(missing_ok=True)

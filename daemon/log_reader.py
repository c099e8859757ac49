"""Reading the log back, across its rotated files. Needs neither the daemon, the store nor the settings."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

Event = dict[str, Any]
LEVELS = ("debug", "info", "warning", "error")


@dataclass(frozen=True)
class Wanted:
    level: str = "debug"  # this and graver
    events: tuple[str, ...] = ()  # names, their first parts or shell patterns
    project: Path | None = None

    def __call__(self, event: Event) -> bool:
        name = event["event"]
        return (
            event["level"] not in LEVELS[: LEVELS.index(self.level)]
            and (not self.events or any(fnmatchcase(name, e) or name.startswith(f"{e}.") for e in self.events))
            and (not self.project or Path(str(event.get("project") or event.get("path"))).is_relative_to(self.project))
        )


def _parse(line: bytes) -> Event:
    """A line that a full disk or a power cut damaged is shown, not dropped."""
    with suppress(ValueError, RecursionError):
        event = json.loads(line)
        if isinstance(event, dict) and all(isinstance(event.get(key), str) for key in ("timestamp", "level", "event")):
            return event
    return {"timestamp": "", "level": "warning", "event": "log.damaged", "line": line.decode(errors="replace")}


def _inode(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_ino


class LogReader:
    """Holds the newest file open, so that it is read to its end even after rotation has renamed or deleted it."""

    def __init__(self, log: Path, *, following: bool) -> None:
        self._log, self._following = log, following
        self._file: BinaryIO | None = None

    def _listing(self) -> list[tuple[Path, int]]:
        """The files and their inodes, oldest first."""
        rotated = (path for path in self._log.parent.glob(f"{self._log.name}.*") if path.suffix[1:].isdecimal())
        found = []
        for path in (*sorted(rotated, key=lambda path: -int(path.suffix[1:])), self._log):
            with suppress(FileNotFoundError):
                found.append((path, path.stat().st_ino))
        return found

    def _open_all(self) -> list[BinaryIO]:
        while True:
            listing, files = self._listing(), []
            with suppress(FileNotFoundError):
                for path, _ in listing:
                    files.append(path.open("rb"))
            # Otherwise a rotation came in between.
            if [_inode(file) for file in files] == [inode for _, inode in listing] and listing == self._listing():
                return list(files)
            for file in files:
                file.close()

    def _lines(self, file: BinaryIO) -> list[bytes]:
        data = file.read()
        if self._following and file is self._file:
            # The rest of a line that is being written comes with the next read.
            whole = data.rfind(b"\n") + 1
            file.seek(whole - len(data), os.SEEK_CUR)
            data = data[:whole]
        return [line for line in data.splitlines() if line.strip()]

    def _keep_newest(self, files: list[BinaryIO]) -> None:
        self._file = files[-1] if files else None

    def latest(self, wanted: Wanted, count: int) -> list[Event]:
        """The last `count` wanted events, oldest first. `news` goes on from here."""
        files = self._open_all()
        self._keep_newest(files)
        newest = self._lines(files[-1]) if files else []
        lines = (
            line for file in reversed(files) for line in reversed(newest if file is self._file else self._lines(file))
        )
        events = list(islice(filter(wanted, map(_parse, lines)), count))
        for file in files[:-1]:
            file.close()
        return events[::-1]

    def news(self, wanted: Wanted) -> Iterator[Event]:
        """What was logged since the last call."""
        files = self._open_all()
        if held := self._file:
            inodes = [_inode(file) for file in files]
            # A file that is no longer listed is older than all that are.
            read = inodes.index(_inode(held)) + 1 if _inode(held) in inodes else 0
            for file in files[:read]:
                file.close()
            files = [held, *files[read:]]
            if os.fstat(held.fileno()).st_size < held.tell():  # emptied by hand
                held.seek(0)
        self._keep_newest(files)
        lines = [line for file in files for line in self._lines(file)]
        for file in files[:-1]:
            file.close()
        return filter(wanted, map(_parse, lines))

    def close(self) -> None:
        if self._file:
            self._file.close()

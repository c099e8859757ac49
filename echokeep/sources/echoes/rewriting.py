"""Giving an echo file new bytes while others may be writing it without a lock. No other code rewrites one."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.memory.context import Context
from echokeep.sources.echoes import late_writes, layout, swapping
from echokeep.sources.echoes.writer import touch_signal
from echokeep.store.db import Db

# Well within the 30 seconds after which Rune takes a role lock for stale.
_LOOK_SECONDS = 5


def numbered(folder: Path, day: str, suffix: str) -> Iterator[Path]:
    for number in count(1):
        yield folder / f"MEMORY-{day}{f'-{number}' if number > 1 else ''}{suffix}"


@dataclass
class Rewrite:
    path: Path
    old: bytes
    new: bytes
    stamps: dict[Path, str | None]  # it goes ahead only while these files have these stamps
    verb: str  # for messages: what the file was not
    # Written before the swap: a crash then leaves a moved entry in both files, never in neither.
    beside: dict[Path, bytes] = field(default_factory=dict)
    # What came of it, also when `run` raises.
    backup: Path | None = None
    merged_bytes: int = 0
    stands: bool = False

    def _busy(self) -> EchokeepError:
        message = f"is being written; it was not {self.verb}"
        return EchokeepError("FILE_BUSY", message, fix="Try again when its agent is done.", path=self.path)

    def run(
        self, ctx: Context, lock: AbstractContextManager[None], signal: Path | None, record: Callable[[Db], None]
    ) -> None:
        """`record` tells the store, in the transaction of the swap. `signal` is touched afterwards."""
        self._await_quiet(ctx)
        with lock:
            if any(stamp(file) != seen for file, seen in self.stamps.items()):
                raise self._busy()
            backup = self._swap(ctx, record)
            try:
                self._await_late_writes(ctx, backup)
            finally:
                if signal:
                    touch_signal(signal)

    def _await_quiet(self, ctx: Context) -> None:
        if self.path.is_symlink():
            message = f"a symbolic link is not {self.verb}"
            raise EchokeepError("FILE_NOT_REGULAR", message, fix="Replace it with a plain file.", path=self.path)
        seen, quiet = stamp(self.path), ctx.settings.upkeep.compact_quiet_seconds
        # Real time, which is what the file system stamps files with.
        age = max(time.time() - self.path.stat().st_mtime, 0)
        if ctx.stopping.wait(max(quiet - age, 0)) or stamp(self.path) != seen:
            raise self._busy()

    def _swap(self, ctx: Context, record: Callable[[Db], None]) -> Path:
        folder = layout.role_folder(self.path) / "archive"
        folder.mkdir(exist_ok=True)
        names = numbered(folder, ctx.today().isoformat(), late_writes.SUFFIX)
        backup = next(name for name in names if not os.path.lexists(name))
        late_writes.note(ctx, self.path, backup, self.old)
        # The worker waits meanwhile, and so cannot mistake one of two equal entries for the other.
        with ctx.store.write() as db:
            swapping.write_like(backup, self.new, self.path)
            try:
                for file, data in self.beside.items():
                    swapping.write_like(file, data, self.path)
                swapping.exchange(self.path, backup)
            except OSError:
                if backup.read_bytes() == self.new:
                    backup.unlink()
                raise
            self.backup, self.stands = backup, True
            record(db)
        return backup

    def _await_late_writes(self, ctx: Context, backup: Path) -> None:
        """Until a look finds nothing new: a writer may have had the displaced file open."""
        deadline = time.monotonic() + _LOOK_SECONDS
        while True:
            ctx.stopping.wait(ctx.settings.watch.settle_seconds)
            if late_writes.was_rewritten(ctx, backup):
                self.merged_bytes += late_writes.put_back(ctx, self.path, backup, ours=self.new)
                self.stands = False
                raise self._busy()
            merged = late_writes.merge(ctx, backup)
            self.merged_bytes += merged
            if not merged or ctx.stopping.is_set() or time.monotonic() > deadline:
                return

    def drop_backup_of_own_file(self) -> None:
        """No agent appends to a file that `save` made for one entry, so nothing can come late."""
        if self.backup and not layout.is_role_file(self.path) and self.backup.read_bytes() == self.old:
            self.backup.unlink()
            with suppress(OSError):
                self.backup.parent.rmdir()
            self.backup = None

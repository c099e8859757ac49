"""Replacing a file that others may be writing without a lock."""

import ctypes
import os
import sys
from pathlib import Path

from echokeep.base.files import sync_folder, write_atomic

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def write_like(path: Path, data: bytes, model: Path) -> None:
    """Write a file that has the permissions and, where we may set it, the owner of `model`."""
    info = model.stat()
    write_atomic(path, data)
    path.chmod(info.st_mode & 0o777)
    if os.geteuid() == 0:
        os.chown(path, info.st_uid, info.st_gid)


def _exchange_at_once(one: Path, other: Path) -> bool:
    libc, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    if sys.platform == "darwin":
        return bool(libc.renamex_np(first, second, _EXCHANGE) == 0)
    return hasattr(libc, "renameat2") and libc.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE) == 0


def exchange(file: Path, spare: Path) -> None:
    """Each takes the other's name. Whatever `file` is at that instant survives, also for a writer that has it open."""
    if not _exchange_at_once(file, spare):
        # Network file systems have no such call. `file` still exists throughout.
        held = spare.with_name(f".{spare.name}.{os.urandom(4).hex()}.tmp")
        os.link(file, held)
        try:
            spare.replace(file)
        except OSError:
            held.unlink()
            raise
        held.replace(spare)
    sync_folder(file.parent)
    sync_folder(spare.parent)

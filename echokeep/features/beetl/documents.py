"""JSON files that beetl reads and writes too."""

import glob
import json
import os
import stat
from contextlib import suppress
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import decode, read_bytes, sync_folder, write_atomic


class Malformed(ValueError):
    """A file that is not JSON."""


class Unfamiliar(ValueError):
    """Valid JSON of a shape that we do not know."""


def read(path: Path, *, limit: int, within: Path | None = None) -> bytes | None:
    """None if there is no such file."""
    try:
        return read_bytes(path, limit=limit, setting="limits.file_bytes", within=within)
    except BadFile as error:
        if error.code == "FILE_BINARY":
            raise Malformed(error.message) from None
        raise


def parse(data: bytes, path: Path) -> object:
    try:
        return json.loads(decode(data, path))
    except BadFile as error:
        raise Malformed(error.message) from None
    except json.JSONDecodeError as error:
        raise Malformed(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise Malformed("its JSON is nested too deeply, or holds too long a number") from None


def write(path: Path, document: object, *, mode: int = 0o600) -> None:
    """Replace the file durably. One that exists keeps its mode, and a symbolic link stays one."""
    target = Path(os.path.realpath(path))
    # A lone surrogate, which only an escape can have brought in, goes out as that escape.
    data = (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
    try:
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE(target.stat().st_mode)
        make_folder(target.parent, 0o700 if mode == 0o600 else 0o777)
        write_atomic(target, data, mode=mode)
    except OSError as error:
        # The temporary file's random name would make each failure look like a new one.
        raise OSError(error.errno, error.strerror, str(path)) from error


def make_folder(folder: Path, mode: int = 0o700) -> None:
    if not folder.is_dir():
        make_folder(folder.parent, mode)
        folder.mkdir(mode=mode, exist_ok=True)
        sync_folder(folder.parent)


def remove_leftovers(path: Path) -> None:
    """Delete what a killed `write` left behind. The caller holds the lock that writers take."""
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
        leftover.unlink(missing_ok=True)

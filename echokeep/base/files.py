"""Reading files that others write, and writing files that others read."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from echokeep.base.errors import BadFile

_SAVE_AS_UTF8 = "Save the file as UTF-8 text."


def stamp(path: Path | str) -> str | None:
    """A value that changes whenever the file does; None if there is no such file."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return "dangling link" if os.path.islink(path) else None
    except OSError as error:
        return f"errno {error.errno}"
    return f"{info.st_ino}:{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"


def read_bytes(path: Path, *, limit: int, setting: str | None = None, within: Path | None = None) -> bytes | None:
    """The bytes of a regular text file, or None if it is gone. Anything else raises `BadFile`.

    `setting` names the one that `limit` comes from, if it is not fixed.
    """
    if within and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(within)):
        raise BadFile(
            "SYMLINK_OUTSIDE",
            f"a symbolic link leads out of {within}",
            fix="Replace the link with the file itself.",
            path=path,
        )
    try:
        # O_NONBLOCK: opening a FIFO would otherwise wait for a writer.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            info = os.fstat(file.fileno())
            if not stat.S_ISREG(info.st_mode):
                raise BadFile("FILE_NOT_REGULAR", "not a regular file", fix="Replace it with a plain file.", path=path)
            if info.st_size > limit:
                raise BadFile(
                    "FILE_TOO_LARGE",
                    f"{info.st_size:,} bytes is past the limit of {limit:,}",
                    fix=f"Shorten or split the file{f', or raise `{setting}` in config.toml' if setting else ''}.",
                    path=path,
                )
            data = file.read(info.st_size)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadFile(
            "FILE_UNREADABLE",
            f"cannot be read: {error.strerror}",
            fix="Make it a plain file that you can read.",
            path=path,
        ) from error
    if b"\0" in data:
        raise BadFile("FILE_BINARY", "holds NUL bytes: it is binary or UTF-16", fix=_SAVE_AS_UTF8, path=path)
    return data


def read_text(path: Path, *, limit: int, setting: str | None = None, within: Path | None = None) -> str | None:
    """`read_bytes` as UTF-8, without a BOM and with `\\n` line ends."""
    data = read_bytes(path, limit=limit, setting=setting, within=within)
    return None if data is None else decode(data, path)


def decode(data: bytes, path: Path) -> str:
    try:
        return unix_newlines(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile("FILE_NOT_UTF8", f"line {line} is not UTF-8", fix=_SAVE_AS_UTF8, path=path) from error


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_numbers(text: str, positions: Iterable[int], first_line: int = 1) -> list[int]:
    """The distinct lines on which these rising positions lie."""
    line, previous, lines = first_line, 0, []
    for position in positions:
        line += text.count("\n", previous, position)
        previous = position
        lines.append(line)
    return list(dict.fromkeys(lines))


def write_atomic(path: Path, data: bytes, *, mode: int = 0o600) -> None:
    """Replace the file durably: a reader or a crash sees the old bytes or the new, never a mix."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    fd = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)

"""The one error type, which feeds the CLI, the logs and `doctor`."""

import errno
import os


class EchokeepError(Exception):
    """A failure with a stable code, the file it is about and what to do about it."""

    def __init__(self, code: str, message: str, *, fix: str, path: os.PathLike[str] | str | None = None):
        super().__init__(message)
        self.code = code
        self.message = message
        self.fix = fix
        self.path = None if path is None else os.fspath(path)

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message

    def as_json(self) -> dict[str, str | None]:
        return {"code": self.code, "message": self.message, "path": self.path, "fix": self.fix}


class BadFile(EchokeepError):
    """A file that cannot be used as it is. Trying again is pointless until it changes."""


def usage_error(message: str, *, fix: str) -> EchokeepError:
    """A wrong request. The CLI exits 2 on this code."""
    return EchokeepError("BAD_USAGE", message, fix=fix)


def is_utf8(name: str) -> bool:
    """False for a file's name that is not valid UTF-8, which neither the store nor JSON can hold."""
    return name.isascii() or not any("\udc80" <= letter <= "\udcff" for letter in name)


def misnamed(path: os.PathLike[str] | str) -> EchokeepError:
    readable = os.fsencode(path).decode(errors="backslashreplace")
    return EchokeepError(
        "NAME_NOT_UTF8", "the name is not UTF-8, so it cannot be indexed", fix="Rename it.", path=readable
    )


def explain(error: BaseException) -> EchokeepError:
    """Give any exception a code and a fix."""
    if isinstance(error, EchokeepError):
        return error
    if isinstance(error, UnicodeEncodeError) and error.object.startswith("/") and not is_utf8(error.object):
        return misnamed(error.object)
    # SQLAlchemy wraps the driver's error, and adds the statement's values to the message.
    cause = getattr(error, "orig", None) or error
    name = getattr(cause, "sqlite_errorname", None) or ""
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return EchokeepError("STORE_CORRUPT", f"the store is damaged: {cause}", fix="Run `echokeep doctor --fix`.")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return EchokeepError(
            "STORE_LOCKED", "another program has locked the store", fix="Close the program that has it open."
        )
    if name == "SQLITE_FULL" or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return EchokeepError("DISK_FULL", "the disk is full", fix="Free some space; work resumes by itself.")
    if isinstance(cause, OSError) or name.startswith(("SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return EchokeepError(
            "IO_FAILED",
            getattr(cause, "strerror", None) or str(cause),
            fix="Check that the folder exists, is writable and has free space.",
            path=getattr(cause, "filename", None),
        )
    return EchokeepError(
        "INTERNAL_ERROR", f"{type(cause).__name__}: {cause}", fix="Report this with `echokeep logs` attached."
    )

"""Reading source files from a checkout."""

import hashlib
from pathlib import Path

from echokeep.base.files import read_bytes, unix_newlines


def read_source(root: Path, path: str, *, limit: int) -> bytes | None:
    """None if it is gone. Raises `BadFile`."""
    return read_bytes(root / path, limit=limit, within=root)


def as_text(source: bytes) -> str:
    """Code in another encoding is still code: only its names matter here, and it is never written back."""
    return unix_newlines(source.decode("utf-8-sig", errors="replace"))


def blob_ids(source: bytes) -> str:
    """The starts of the ids that git may know this text by: with either hash, and with CRLF kept or converted."""
    forms = dict.fromkeys((source, source.replace(b"\r\n", b"\n")))
    blobs = [b"blob %d\0%b" % (len(form), form) for form in forms]
    return " ".join(hashlib.new(name, blob).hexdigest()[:16] for blob in blobs for name in ("sha1", "sha256"))


def is_blob(ids: str, blob: str | None) -> bool:
    return blob is not None and blob[:16] in ids

"""Which `once` guards have stopped which session. These are files, since a hook cannot write to the store."""

import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_FOLDER = "stopped"


def is_first(data_dir: Path, *, guard: str, context: str, attempt: str) -> bool:
    """Takes note of the attempt. It stays the first however often it is asked about, as when a daemon was slow."""
    marker = data_dir / _FOLDER / sha256(f"{guard}\0{context}".encode(errors="replace")).hexdigest()[:32]
    try:
        marker.parent.mkdir(mode=0o700, exist_ok=True)
        with marker.open("x") as file:
            file.write(attempt)
    except FileExistsError:
        return bool(attempt) and marker.read_text() == attempt
    except OSError:
        pass  # on a full disk it stops every attempt rather than none
    return True


def prune(data_dir: Path, *, days: int) -> None:
    for marker in (data_dir / _FOLDER).glob("*"):
        with suppress(FileNotFoundError):
            if marker.stat().st_mtime < time.time() - days * 86400:
                marker.unlink()

"""The check that leads to `compact`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes, stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.sources.echoes import sql as compaction
from echokeep.sources.echoes.indexing import KIND


@lru_cache(maxsize=4096)
def _lines(path: str, _stamp: str | None, file_bytes: int) -> int:
    """Cached by the stamp, so that an idle daemon does not read every file again at each check."""
    return len((read_bytes(Path(path), limit=file_bytes) or b"").splitlines())


def long_role_files(ctx: Context) -> Iterator[Finding]:
    limit = ctx.settings.upkeep.compact_lines
    with ctx.store.read() as db:
        candidates = compaction.with_archival_entries(db, KIND) if limit else []
    for path, archival in candidates:
        with suppress(BadFile):  # its handler has reported that
            lines = _lines(path, stamp(path), ctx.settings.limits.file_bytes)
            if lines > limit:
                yield Finding(
                    "COMPACT_SUGGESTED",
                    "info",
                    path,
                    f"{lines} lines is past {limit}, and {archival} of its entries are archival",
                    "If your agents read this file whole, run `echokeep compact` in its project.",
                )


CHECKS = (long_role_files,)

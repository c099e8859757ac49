"""A check of the store's file."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.store import health


@lru_cache(maxsize=1)
def _check_once(path: Path, version: str | None) -> None:
    """The main file changes only at a checkpoint, so an idle daemon seldom reads it. A failure is not cached."""
    health.check(path, quick=True)


def store_file(ctx: Context) -> Iterator[Finding]:
    try:
        _check_once(ctx.store.path, stamp(ctx.store.path))
    except EchokeepError as error:
        yield Finding.of(error)


CHECKS = (store_file,)

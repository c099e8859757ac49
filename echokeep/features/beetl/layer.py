"""Reading and locking `~/.beetl`: the registry and the mirrors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from echokeep.base.errors import BadFile, EchokeepError
from echokeep.base.findings import Finding
from echokeep.base.locks import FileLock
from echokeep.features.beetl import documents, formats
from echokeep.features.beetl.documents import Malformed, Unfamiliar
from echokeep.features.beetl.formats import Listing, Summary
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.context import Context


@dataclass(frozen=True)
class Registry:
    """Shared between readers: change a copy of the document, never the document."""

    document: Any
    listings: dict[str, Listing]

    @cached_property
    def slugs(self) -> dict[Path, list[str]]:
        """By the project's real path."""
        found: dict[Path, list[str]] = {}
        for slug, listing in self.listings.items():
            if os.path.isabs(listing.path):
                found.setdefault(Path(os.path.realpath(listing.path)), []).append(slug)
        return found

    def listing(self, root: Path) -> Listing | None:
        return self.listings[self.slugs[root][0]] if root in self.slugs else None

    def slug(self, root: Path, last: str | None = None) -> str:
        """The slug that the project has, else the one it last had, else a new one. Never another project's."""
        if root in self.slugs:
            return self.slugs[root][0]
        choices = (last, *(formats.new_slug(root, digits) for digits in range(8, 65)))
        return next(slug for slug in choices if slug and slug not in self.listings)


def digest(listing: Listing | None) -> str | None:
    return sha256(ascii(listing).encode()).hexdigest() if listing else None


def registry_path(ctx: Context) -> Path:
    return ctx.home.beetl_dir / formats.REGISTRY


def mirror_path(ctx: Context, slug: str) -> Path:
    return ctx.home.beetl_dir / formats.MIRRORS / slug / formats.MIRROR


def no_registry() -> Registry:
    return Registry(formats.empty_registry(), {})


# Every project's sync reads the same file, which grows with the number of projects.
@lru_cache(maxsize=1)
def _parse_registry(data: bytes, path: Path) -> Registry:
    document = documents.parse(data, path)
    return Registry(document, formats.read_registry(document))


def read_registry(ctx: Context) -> Registry:
    """Raises `BadFile`."""
    path = registry_path(ctx)
    try:
        data = documents.read(path, limit=ctx.settings.limits.file_bytes)
        return no_registry() if data is None else _parse_registry(data, path)
    except Malformed as error:
        raise BadFile("GLOBAL_REGISTRY_CORRUPT", str(error), fix="Run `echokeep beetl repair`.", path=path) from None
    except Unfamiliar as error:
        raise BadFile(
            "GLOBAL_REGISTRY_UNSUPPORTED",
            f"{error}; the file may be beetl's own, so it is never written",
            fix="Move it away, or point BEETL_HOME at another folder.",
            path=path,
        ) from None


def registry_if_readable(ctx: Context) -> Registry | None:
    """For callers that go on without it. The registry's own observation reports what is wrong."""
    try:
        return read_registry(ctx)
    except BadFile:
        return None


class Mirror(NamedTuple):
    slug: str
    path: str
    sessions: list[Summary]
    document: Any


def read_mirror(ctx: Context, slug: str) -> Mirror | None:
    """None if there is none. Raises `BadFile`."""
    path = mirror_path(ctx, slug)
    try:
        data = documents.read(path, limit=ctx.settings.limits.file_bytes)
        if data is None:
            return None
        document = documents.parse(data, path)
        return Mirror(slug, *formats.read_mirror(document), document)
    except (Malformed, Unfamiliar) as error:
        fix = "Move the file away or delete it; the project's next sync writes a new one."
        raise BadFile("GLOBAL_MIRROR_CORRUPT", str(error), fix=fix, path=path) from None


def read_mirrors(ctx: Context) -> tuple[list[Mirror], list[Finding]]:
    """Every mirror that can be read, and a warning for each that cannot."""
    folder = ctx.home.beetl_dir / formats.MIRRORS
    mirrors, warnings = [], []
    for slug in sorted(os.listdir(folder)) if folder.is_dir() else ():
        try:
            if mirror := read_mirror(ctx, slug):
                mirrors.append(mirror)
        except BadFile as error:
            warnings.append(Finding.of(error, "warning"))
    return mirrors, warnings


@contextmanager
def locked(ctx: Context) -> Iterator[None]:
    """Held around every change to the folder, by threads as by processes. Take it before the store's writer."""
    documents.make_folder(ctx.home.beetl_dir)
    path = ctx.home.beetl_dir / ".echokeep.lock"
    lock = FileLock(path)
    if not lock.acquire(timeout=ctx.settings.of(BeetlSettings).lock_seconds):
        fix = "Try again, or stop the echokeep process that is stuck."
        raise EchokeepError("GLOBAL_LOCKED", "another process holds the lock", fix=fix, path=path)
    try:
        documents.remove_leftovers(registry_path(ctx))
        yield
    finally:
        lock.release()

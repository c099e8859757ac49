"""Rebuilding the registry from the mirrors and the store's hashes."""

import os
from itertools import count
from pathlib import Path

import structlog

from echokeep.api.beetl import Repaired
from echokeep.base.errors import BadFile
from echokeep.base.files import write_atomic
from echokeep.features.beetl import documents, formats, layer
from echokeep.features.beetl.formats import Listing
from echokeep.features.beetl.sync import terminal_hashes
from echokeep.memory.context import Context
from echokeep.store.projects import id_at

log = structlog.get_logger()


def repair(ctx: Context) -> Repaired:
    """A registry that can be read keeps its entries, and only gains those that it lacks."""
    if not ctx.home.beetl_dir.is_dir():
        return Repaired()
    with layer.locked(ctx):
        try:
            registry, corrupt = layer.read_registry(ctx), False
        except BadFile as error:
            if error.code != "GLOBAL_REGISTRY_CORRUPT":
                raise
            registry, corrupt = layer.no_registry(), True
        mirrors, warnings = layer.read_mirrors(ctx)
        restored: dict[str, Listing | None] = {}
        with ctx.store.read() as db:
            for mirror in mirrors:
                root = Path(os.path.realpath(mirror.path))
                if mirror.slug not in registry.listings and root not in registry.slugs:
                    project_id = id_at(db, root)
                    hashes = terminal_hashes(db, project_id, {}) if project_id else {}
                    restored[mirror.slug] = Listing(mirror.path, None, None, hashes)
        if not corrupt and not restored:
            return Repaired(warnings=warnings)
        backup = _back_up(ctx)
        documents.write(layer.registry_path(ctx), formats.with_listings(registry.document, restored))
    log.info("beetl.repaired", backup=backup, projects=len(restored))
    return Repaired(True, backup, list(restored), warnings)


def _back_up(ctx: Context) -> str | None:
    path = layer.registry_path(ctx)
    if not path.exists():
        return None
    name = f"{path.name}.{ctx.clock():%Y%m%dT%H%M%SZ}"
    choices = (path.with_name(f"{name}-{number}.bak" if number > 1 else f"{name}.bak") for number in count(1))
    backup = next(choice for choice in choices if not os.path.lexists(choice))
    write_atomic(backup, path.read_bytes())
    return str(backup)

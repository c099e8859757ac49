"""Following what other programs do in `~/.beetl`. Our own writes are recognised, and lead to nothing."""

import os
from pathlib import Path

from echokeep.base.checkouts import main_checkout
from echokeep.base.errors import BadFile, EchokeepError
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.features.beetl import layer, sql
from echokeep.features.beetl.hints import request_sync
from echokeep.features.beetl.layer import Registry
from echokeep.features.beetl.sql import MirrorState
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.store import projects as project_store


def newcomers(ctx: Context, registry: Registry) -> list[Path]:
    """The registry's projects that exist, are not registered, and were not removed by the user."""
    with ctx.store.read() as db:
        known = {path for project in project_store.registered(db) for path in project.checkouts}
        roots = {main_checkout(path) for path in registry.slugs if path not in known and os.path.isdir(path)}
        return sorted(root for root in roots - known if not project_store.was_removed(db, root))


def pick_up(ctx: Context, registry: Registry) -> list[Finding]:
    """Register the newcomers. Returns what stood in the way."""
    refusals, roots = [], newcomers(ctx, registry)
    for root in roots:
        try:
            projects.add(ctx, root)
        except EchokeepError as error:
            refusals.append(Finding.of(error, "warning"))
    if len(roots) > len(refusals):
        ctx.rescan(False)
    return refusals


def registry_changed(ctx: Context) -> list[Finding]:
    """Ask for a sync of each project whose entry is not as its last sync left it."""
    registry = None
    try:
        registry = layer.read_registry(ctx)
        found = pick_up(ctx, registry)
    except BadFile as error:
        found = [Finding.of(error)]
    with ctx.store.write(durable=False) as db:
        states = sql.mirror_states(db)
        for project in project_store.registered(db):
            seen = layer.digest(registry.listing(project.path)) if registry else None
            if seen != states.get(project.id, MirrorState()).entry_digest:
                request_sync(ctx, project)
    return found


def mirror_changed(ctx: Context, path: Path) -> list[Finding]:
    """Ask for a sync of the mirror's project, unless the file is as that left it."""
    slug = path.parent.name
    with ctx.store.read() as db:
        owners = {pk: state for pk, state in sql.mirror_states(db).items() if state.slug == slug}
        registered = [project for pk in owners if (project := project_store.by_id(db, pk))]
    current = stamp(path)
    if current and any(state.mirror_stamp == current for state in owners.values()):
        return []
    for project in registered:
        request_sync(ctx, project)
    try:
        layer.read_mirror(ctx, slug)
    except BadFile as error:
        return [Finding.of(error, "warning")]
    return []

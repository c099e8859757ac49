"""How one project stands in the global layer."""

from pathlib import Path

from echokeep.api.beetl import Condition, MirrorStatus
from echokeep.base.errors import BadFile
from echokeep.base.findings import Finding
from echokeep.features.beetl import consent, formats, layer, sql
from echokeep.features.beetl.sql import MirrorState
from echokeep.features.beetl.sync import is_chosen
from echokeep.memory.context import Context
from echokeep.store import projects


def standing(ctx: Context, root: Path) -> MirrorStatus:
    warnings, enabled, registry = [], False, layer.no_registry()
    try:
        enabled = bool(consent.flag(ctx, root))
    except BadFile as error:
        warnings.append(Finding.of(error, "warning"))
    try:
        registry = layer.read_registry(ctx)
    except BadFile as error:
        warnings.append(Finding.of(error, "warning"))
    with ctx.store.read() as db:
        project = projects.by_checkout(db, root)
        state = sql.mirror_state(db, project.id) if project else MirrorState()
        summaries = sql.summaries(db, project.id) if project else None
        added = bool(project and is_chosen(db, project, registry))
    slug, listing = registry.slug(root, state.slug), registry.listing(root)
    condition: Condition = "purged" if state.purged else "absent"
    sessions = 0
    try:
        if mirror := layer.read_mirror(ctx, slug):
            wanted = None if summaries is None else formats.with_sessions(mirror.document, slug, root, summaries)
            condition, sessions = "current" if wanted == mirror.document else "stale", len(mirror.sessions)
    except BadFile as error:
        condition = "corrupt"
        warnings.append(Finding.of(error, "warning"))
    return MirrorStatus(
        str(root),
        enabled,
        added,
        slug,
        condition,
        str(layer.mirror_path(ctx, slug)),
        sessions,
        listing.last_sync_at if listing else None,
        state.error or (listing.last_sync_error if listing else None),
        warnings,
    )

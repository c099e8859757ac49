"""Making a project's mirror and registry entry agree with the store."""

from dataclasses import dataclass, field

import structlog

from echokeep.base.errors import BadFile, EchokeepError, explain
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.features.beetl import consent, documents, formats, hints, integrity, layer, sql
from echokeep.features.beetl.formats import Listing
from echokeep.features.beetl.layer import Registry
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.store import findings, meta, queue
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint

log = structlog.get_logger()

# No entry has this digest, so whatever next becomes of the registry leads to another sync.
_UNREADABLE = "unreadable"


@dataclass
class Synced:
    changed: bool = False
    warnings: list[Finding] = field(default_factory=list)


def is_chosen(db: Db, project: Project, registry: Registry | None) -> bool:
    """False for a project that only an agent's passing use has registered: its flag may have come with a clone."""
    return not meta.get(db, f"unchosen:{project.id}") or bool(registry and registry.listing(project.path))


def _is_wanted(ctx: Context, project: Project, registry: Registry | None) -> bool:
    with ctx.store.read() as db:
        allowed = not sql.mirror_state(db, project.id).purged and is_chosen(db, project, registry)
    return bool(consent.flag(ctx, project.path)) and allowed


def sync(ctx: Context, project: Project, *, dry_run: bool = False) -> Synced:
    """Failing to write is a warning, which is stored. Raises `BadFile` for the project's own config."""
    with ctx.store.read() as db:
        # Half of the sessions would replace a whole mirror. Each of those that wait asks for a sync again.
        if sql.has_unread(db, project.id, hints.SESSION):
            return Synced()
    registry = layer.registry_if_readable(ctx)
    if not dry_run:
        _take_stock(ctx, project, registry)
    if not _is_wanted(ctx, project, registry):
        if not dry_run:
            with ctx.store.write(durable=False) as db:
                seen = layer.digest(registry.listing(project.path)) if registry else _UNREADABLE
                sql.update_mirror_state(db, project.id, entry_digest=seen)
                set_error(db, project.id, None)
        return Synced()
    try:
        if dry_run:
            return _publish(ctx, project, dry_run=True)
        with layer.locked(ctx):
            # A purge or a disable may have had the lock first.
            return _publish(ctx, project, dry_run=False) if _is_wanted(ctx, project, registry) else Synced()
    except (EchokeepError, OSError) as error:
        warning = _failure(project, error)
        if not dry_run:
            with ctx.store.write() as db:
                sql.update_mirror_state(db, project.id, entry_digest=None if registry else _UNREADABLE)
                set_error(db, project.id, warning)
        return Synced(warnings=[warning])


def _take_stock(ctx: Context, project: Project, registry: Registry | None) -> None:
    """The part of the hash check that no single file's change brings about."""
    with ctx.store.write() as db:
        touched = set(sql.drop_seals_outside(db, project.id, project.worktrees))
        if registry:
            touched |= integrity.adopt(ctx, db, project.id, registry.listing(project.path))
            sql.confirm_seals(db, project.id)
        integrity.review(ctx, db, project, touched.union(sql.sealed_and_absent(db, project.id)))


def terminal_hashes(db: Db, project_id: int, listed: dict[str, str]) -> dict[str, str]:
    """The store outranks the registry, which counts only for sessions that the store has never sealed."""
    sealed = {session_id: seal.sha256 for session_id, seal in sql.main_seals(db, project_id).items()}
    return {session_id: value for session_id, value in sorted((listed | sealed).items()) if value}


def _publish(ctx: Context, project: Project, *, dry_run: bool) -> Synced:
    registry = layer.read_registry(ctx)
    old = registry.listing(project.path) or Listing(str(project.path), None, None, {})
    with ctx.store.read() as db:
        slug = registry.slug(project.path, sql.mirror_state(db, project.id).slug)
        summaries = sql.summaries(db, project.id)
        new = old._replace(hashes=terminal_hashes(db, project.id, old.hashes), last_sync_error=None)

    path, rewritten, warning = layer.mirror_path(ctx, slug), False, None
    try:
        mirror = layer.read_mirror(ctx, slug)
        document = formats.with_sessions(mirror.document if mirror else {}, slug, project.path, summaries)
        outdated = not mirror or document != mirror.document
        if outdated and not dry_run:
            documents.remove_leftovers(path)
            documents.write(path, document)
        rewritten = outdated
    except (BadFile, OSError) as error:
        warning = _failure(project, error)
        new = new._replace(last_sync_error=warning.message)
    if not warning and (rewritten or new != old or not old.last_sync_at):
        new = new._replace(last_sync_at=ctx.timestamp().replace("+00:00", "Z"))
    done = Synced(rewritten or new != old, [warning] if warning else [])
    if dry_run:
        return done

    if new != old:
        documents.write(layer.registry_path(ctx), formats.with_listings(registry.document, {slug: new}))
    with ctx.store.write() as db:
        written = None if warning else stamp(path)
        sql.update_mirror_state(db, project.id, slug=slug, entry_digest=layer.digest(new), mirror_stamp=written)
        set_error(db, project.id, warning)
        if done.changed:
            # A file that goes again before its folder is watched would otherwise never be missed.
            files = [Hint(hints.REGISTRY, str(layer.registry_path(ctx)), GLOBAL), Hint(hints.MIRROR, str(path), GLOBAL)]
            queue.enqueue(ctx.store, files, due=ctx.clock().timestamp())
    if done.changed and not warning:
        log.info("beetl.synced", project=str(project.path), slug=slug, sessions=len(summaries))
    return done


def _failure(project: Project, error: Exception) -> Finding:
    problem = explain(error)
    return Finding("GLOBAL_SYNC_FAILED", "warning", str(project.path), clean(f"{problem.code}: {problem}"), problem.fix)


def set_error(db: Db, project_id: int, failure: Finding | None) -> None:
    sql.update_mirror_state(db, project_id, error=failure.message if failure else None)
    findings.replace(db, f"beetl-sync:{project_id}", [failure] if failure else [], project_id=project_id)

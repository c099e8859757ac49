"""Taking a project out of `~/.beetl`. Its hashes stay in the store."""

import os
import shutil
from pathlib import Path

import structlog

from echokeep.base.errors import BadFile, EchokeepError
from echokeep.base.files import sync_folder
from echokeep.features.beetl import documents, formats, integrity, layer, sql
from echokeep.features.beetl.sync import set_error
from echokeep.memory.context import Context
from echokeep.store.projects import id_at

log = structlog.get_logger()


def purge(ctx: Context, root: Path, *, pause: bool) -> bool:
    """True if there was anything to delete. `pause` keeps the daemon from mirroring the project again."""
    with ctx.store.write() as db:
        project_id = id_at(db, root)
        if project_id and pause:
            sql.update_mirror_state(db, project_id, purged=True)
    removed = False
    if ctx.home.beetl_dir.is_dir():
        with layer.locked(ctx):
            removed = _delete(ctx, root, project_id)
    if project_id:
        with ctx.store.write() as db:
            sql.update_mirror_state(db, project_id, slug=None, entry_digest=None, mirror_stamp=None)
            set_error(db, project_id, None)
    if removed:
        log.info("beetl.purged", project=str(root))
    return removed


def _delete(ctx: Context, root: Path, project_id: int | None) -> bool:
    try:
        registry, problem = layer.read_registry(ctx), None
    except BadFile as error:
        registry, problem = layer.no_registry(), error
    last = None
    if project_id:
        with ctx.store.write() as db:
            integrity.adopt(ctx, db, project_id, registry.listing(root))
            last = sql.mirror_state(db, project_id).slug
    listed = registry.slugs.get(root, [])
    mirrors = {mirror.slug: Path(os.path.realpath(mirror.path)) for mirror in layer.read_mirrors(ctx)[0]}
    slugs = {*listed, *(slug for slug, path in mirrors.items() if path == root)}
    # A mirror that cannot be read has only its folder's name to say whose it is.
    slugs |= {registry.slug(root, last), registry.slug(root)} - mirrors.keys()
    folders = [folder for slug in slugs if os.path.lexists(folder := layer.mirror_path(ctx, slug).parent)]
    for folder in folders:
        if folder.is_symlink() or not folder.is_dir():
            (folder / formats.MIRROR if folder.is_dir() else folder).unlink(missing_ok=True)
            folder.unlink(missing_ok=True)
        else:
            shutil.rmtree(folder)
        sync_folder(folder.parent)
    if problem:
        message = f"the project has no mirror now, but its entry could not be taken out: {problem.message}"
        raise EchokeepError(problem.code, message, fix=problem.fix, path=problem.path)
    if listed:
        documents.write(layer.registry_path(ctx), formats.with_listings(registry.document, dict.fromkeys(listed)))
    return bool(folders or listed)

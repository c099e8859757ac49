"""A project's choice to be mirrored: `global.enabled` in its main checkout."""

from pathlib import Path
from typing import Any

from echokeep.base.errors import BadFile, usage_error
from echokeep.features.beetl import documents, formats
from echokeep.features.beetl.documents import Malformed, Unfamiliar
from echokeep.memory.context import Context


def _is_users_own(ctx: Context, root: Path) -> bool:
    """In the home folder the project's config would be `~/.beetl/config.json`, the user's identity."""
    return (root / formats.PROJECT_CONFIG).parent.resolve() == ctx.home.beetl_dir


def _config(ctx: Context, root: Path) -> Any:
    path = root / formats.PROJECT_CONFIG
    try:
        data = documents.read(path, limit=ctx.settings.limits.file_bytes, within=root)
        config = {} if data is None else documents.parse(data, path)
        formats.opted_in(config)
    except (Malformed, Unfamiliar) as error:
        fix = 'Correct the file; the flag is written {"global": {"enabled": true}}.'
        raise BadFile("BEETL_CONFIG_INVALID", str(error), fix=fix, path=path) from None
    return config


def flag(ctx: Context, root: Path) -> bool | None:
    """None if the project has not said. Raises `BadFile`."""
    return None if _is_users_own(ctx, root) else formats.opted_in(_config(ctx, root))


def set_flag(ctx: Context, root: Path, *, enabled: bool) -> None:
    if _is_users_own(ctx, root):
        raise usage_error(f"{root} holds the global layer itself", fix="Run this in a project.")
    config = _config(ctx, root)
    if formats.opted_in(config) is not enabled:
        documents.write(root / formats.PROJECT_CONFIG, formats.with_opt_in(config, enabled), mode=0o644)

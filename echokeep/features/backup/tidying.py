"""What the store needs now and then."""

from contextlib import suppress
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.store import backups, findings, health

_OWNER = "upkeep"


def check_and_back_up(ctx: Context, *, dry_run: bool) -> Path | None:
    """Check the store's integrity, and take the scheduled backup if one is wanted. Raises STORE_CORRUPT."""
    keep, path, backup = ctx.settings.upkeep.backups, ctx.store.path, None
    try:
        with health.untouched(path) as db:
            wanted = keep and not dry_run and not health.is_empty(db)
        if wanted:
            # The copy is page for page, so its check is the store's too.
            backup = backups.take(path, "scheduled", now=ctx.clock(), keep=keep)
        else:
            health.check(path)
    except EchokeepError as error:
        if error.code == "STORE_CORRUPT" and not dry_run:
            # A damaged store may not take the finding; the job's failure is logged either way.
            with suppress(Exception), ctx.store.write() as db:
                findings.replace(db, _OWNER, [Finding.of(error)])
        raise
    if not dry_run:
        with ctx.store.write(durable=False) as db:
            findings.replace(db, _OWNER, [])
    return backup

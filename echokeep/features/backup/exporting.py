"""Writing the store, or one project of it, as JSON lines."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from echokeep import __version__
from echokeep.base.files import sync_folder
from echokeep.features.backup.records import FORMAT, identity_text
from echokeep.features.backup.sql import export as portable
from echokeep.features.backup.sql import export_rows
from echokeep.features.backup.sql.export import Row
from echokeep.memory.context import Context
from echokeep.store import verdicts
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL


def export(ctx: Context, path: Path, *, only: int | None) -> Counter[str]:
    """Write one snapshot; the file appears whole or not at all. Returns how many lines there are of each type."""
    counts: Counter[str] = Counter()
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        scratch.touch(0o600, exist_ok=False)
        with ctx.store.read() as db, scratch.open("w", encoding="utf-8") as file:
            for kind, line in _lines(ctx, db, only):
                # ASCII only: some readers take U+2028 for the end of a line.
                file.write(json.dumps({"type": kind} | line) + "\n")
                counts[kind] += kind not in ("echokeep", "end")
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
    sync_folder(path.parent)
    return +counts


def _lines(ctx: Context, db: Db, only: int | None) -> Iterator[tuple[str, Row]]:
    yield "echokeep", {"format": FORMAT, "version": __version__, "exported_at": ctx.timestamp()}
    for content_hash in sorted(verdicts.forgotten_hashes(db)):
        yield "forgotten", {"hash": content_hash}
    paths: dict[int, str | None] = {GLOBAL: None} if only is None else {}
    for row in portable.projects(db):
        if only in (None, row["id"]):
            paths[row["id"]] = row["path"]
            yield "project", {"path": row["path"], "hooks": bool(row["hooks"]), "removed": bool(row["removed"])}

    def scoped(row: Row) -> Row:
        if "identity" in row:
            row["identity"] = identity_text(row["identity"])
        return {"project": paths[row.pop("project_id")], **row}

    for row in portable.entries(db, paths):
        tags = row["tags"].split("\n") if row["tags"] else []
        yield "entry", scoped(row) | {"tags": tags, "places": json.loads(row["places"])}
    yield from (("verdict", scoped(row)) for row in portable.verdicts(db, paths))
    yield from (("link", row) for row in portable.links(db, paths))
    for table, rule in export_rows.carried(ctx.extensions.tables).items():
        for project_id, values in export_rows.exported(db, table, rule, paths):
            yield "row", {"project": paths[project_id], "table": table, "values": values}
    yield from (("event", scoped(row)) for row in portable.events(db, paths))
    yield "end", {}

"""Merging an export into the store, page by page. Importing twice changes nothing more."""

from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from echokeep.api.backups import Imported
from echokeep.base.checkouts import linked_worktrees
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.backup import records
from echokeep.features.backup.import_entries import Arrivals, Target
from echokeep.features.backup.records import EntryLine, EventLine, LinkLine, ProjectLine, RowLine, VerdictLine
from echokeep.features.backup.sql import export, export_rows, salvage
from echokeep.features.backup.validate_export import survey
from echokeep.memory import erasure, projects
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.propose import clean
from echokeep.store import files, links, reasons, verdicts, views
from echokeep.store import projects as project_store
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL
from echokeep.store.verdicts import Verdict

_PAGE = 500


def import_file(
    ctx: Context, path: Path, *, into: str | None, dry_run: bool, progress: Callable[[str, int, int], None]
) -> Imported:
    """`into` is the folder that takes the place of the export's only project."""
    found = survey(ctx, path)
    if into and len(found.projects) != 1:
        raise usage_error(
            f"--project needs an export of one project, and this has {len(found.projects)}",
            fix="Export with --project, or import it all and run `echokeep project merge OLD NEW`.",
        )
    missing = () if into else tuple(p.path for p in found.projects.values() if not (p.removed or Path(p.path).is_dir()))
    done = Imported(dict(found.counts), dry_run, missing_projects=missing)
    if dry_run:
        return done
    with ctx.store.write() as db:
        targets: dict[str | None, Target] = {None: Target(GLOBAL, ctx.home.claude_dir)} | {
            name: _target(ctx, db, line, into) for name, line in found.projects.items()
        }
        done.erased = salvage.erase_forgotten(db, found.forgotten, ctx.extensions.tables)
        if done.erased:
            recompute_state(ctx, db, salvage.superseded_keys(db), actor="import")
            erasure.scrub_after_commit(ctx, db)
    merge = _Merge(ctx, targets, Arrivals(ctx, found, targets))
    lines, total = records.read(path, line_bytes=ctx.settings.limits.file_bytes), found.counts.total() + 2
    while page := list(islice(lines, _PAGE)):
        if ctx.stopping.is_set():
            raise EchokeepError("DAEMON_STOPPED", "the daemon stopped during the import", fix="Run the command again.")
        with ctx.store.write() as db:
            merge.take(db, [line for _, line in page])
        progress("Importing", min(page[-1][0], total), total)
    # Only now are the files read, so that they find the imported entries and keep their ids.
    with ctx.store.write() as db:
        if reasons.erase_of_forgotten(db):
            erasure.scrub_after_commit(ctx, db)
        for target in targets.values():
            files.invalidate(db, target.project_id)
        db.after_commit(ctx.replan_watches)
    done.added, done.matched, done.forgotten = merge.arrivals.added, merge.arrivals.matched, merge.arrivals.forgotten
    return done


def _target(ctx: Context, db: Db, line: ProjectLine, into: str | None) -> Target:
    if into:
        project = projects.ensure(ctx, into)
        return Target(project.id, project.path)
    root = Path(line.path)
    root = root.resolve() if root.is_dir() else root
    if known := project_store.id_at(db, root):
        return Target(known, root)
    if not line.removed and project_store.count(db) >= ctx.settings.limits.projects:
        raise EchokeepError(
            "TOO_MANY_PROJECTS",
            f"the import would pass the limit of {ctx.settings.limits.projects} projects; nothing was changed",
            fix="Raise `limits.projects` in config.toml.",
        )
    # A folder that is not here is a project that is away: it keeps its entries, and `doctor` says what to do.
    project_id = project_store.add(db, root, root.stat().st_dev if root.is_dir() else 0)
    project_store.set_worktrees(db, project_id, linked_worktrees(root))
    project_store.set_hooks(db, project_id, enabled=line.hooks)
    if line.removed:
        project_store.remove(db, project_id)
    return Target(project_id, root)


class _Merge:
    def __init__(self, ctx: Context, targets: dict[str | None, Target], arrivals: Arrivals) -> None:
        self._ctx, self._targets, self.arrivals = ctx, targets, arrivals
        # For each table, the `id` that a row has here by the one that it has in the export; and those taken.
        self._row_ids: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
        self._claimed: defaultdict[str, set[int | None]] = defaultdict(set)

    def take(self, db: Db, page: list[records.Line]) -> None:
        self.arrivals.take(db, [line for line in page if isinstance(line, EntryLine)])
        forgotten, touched = verdicts.forgotten(db), []
        for line in page:
            if isinstance(line, VerdictLine) and line.hash not in forgotten.all:
                touched += self._verdict(db, line)
            elif isinstance(line, LinkLine):
                touched += self._link(db, line)
            elif isinstance(line, RowLine) and not forgotten.has_body(str(line.values.get("hash"))):
                self._row(db, line)
        recompute_state(self._ctx, db, touched, actor="import")
        export.add_events(db, (self._event(line) for line in page if isinstance(line, EventLine)))

    def _key(self, db: Db, exported_id: str) -> int | None:
        own = self.arrivals.ids.get(exported_id, "")
        local = export.with_ids(db, [own]).get(own)
        return local.pk if local else None

    def _verdict(self, db: Db, line: VerdictLine) -> list[int]:
        project_id = self._targets[line.project].project_id
        # An export names a verdict on one title by `TextKey.titled`, whichever key it is stored under.
        given = verdicts.on_body(db, project_id, line.hash)
        if any(old.at >= line.at for old in given if line.hash in (old.hash, old.exported_as)):
            return []
        for old in given:
            if old.exported_as == line.hash:
                verdicts.clear(db, project_id, old.hash)
        identity = records.identity_number(line.identity)
        verdicts.put(db, Verdict(project_id, line.hash, line.kind, identity, line.person, line.at, line.reason))
        return [key.pk for key in views.by_hash(db, line.hash, project_id)]

    def _link(self, db: Db, line: LinkLine) -> list[int]:
        source, target = self._key(db, line.source), self._key(db, line.target)
        if not source or not target or source == target:
            return []
        if line.kind == "supersedes" and links.would_loop(db, source, target):
            return []
        return [target] if links.add(db, source, target, line.kind, made_by=line.made_by, at=line.at) else []

    def _event(self, line: EventLine) -> export.Row:
        subject = self.arrivals.ids.get(line.subject, line.subject)
        return line.model_dump() | {"project_id": self._targets[line.project].project_id, "subject": subject}

    def _row(self, db: Db, line: RowLine) -> None:
        table, limit = line.table, self._ctx.settings.limits.entry_bytes
        columns, carried = export_rows.columns(db, table), export_rows.carried(self._ctx.extensions.tables)[table]
        parsed = export_rows.parsed(columns, line.values)
        values = {name: clean(v, limit=limit) if isinstance(v, str) else v for name, v in parsed.items()}
        if "project_id" in columns:
            values["project_id"] = self._targets[line.project].project_id
        if "entry" in columns:
            values["entry"] = self._key(db, parsed["entry"])
            if values["entry"] is None:
                return
        if carried.parent:
            column, parent = carried.parent
            values[column] = self._row_ids[parent].get(parsed[column])
        if not carried.known_by:
            export_rows.insert(db, table, carried, values)
            return
        free = (twin for twin in export_rows.twins(db, table, carried, values) if twin not in self._claimed[table])
        self._row_ids[table][parsed["id"]] = own = next(free, None) or export_rows.insert(db, table, carried, values)
        self._claimed[table].add(own)

"""Reading an export through once, so that a bad one is refused before anything changes."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from echokeep.features.backup import records
from echokeep.features.backup.records import End, EntryLine, Forgotten, ProjectLine, RowLine, Scoped, Start, invalid
from echokeep.features.backup.sql import export_rows
from echokeep.memory.context import Context


@dataclass
class Survey:
    counts: Counter[str] = field(default_factory=Counter)
    projects: dict[str, ProjectLine] = field(default_factory=dict)
    forgotten: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)
    # How many entries have each project, identity and role.
    names: Counter[tuple[str | None, str, str]] = field(default_factory=Counter)


def survey(ctx: Context, path: Path) -> Survey:
    found, last = Survey(), None
    with ctx.store.read() as db:
        tables = {table: export_rows.columns(db, table) for table in export_rows.carried(ctx.extensions.tables)}
    for number, line in records.read(path, line_bytes=ctx.settings.limits.file_bytes):
        if isinstance(line, Start) and line.format != records.FORMAT:
            raise invalid(path, f"it has format {line.format}, which this release cannot read", fix="Upgrade echokeep.")
        try:
            if (last is None) != isinstance(line, Start):
                raise ValueError('an export has one line of the type "echokeep", which is its first')
            if isinstance(line, RowLine):
                if not tables.get(line.table):
                    raise ValueError("this release does not know its `table`")
                export_rows.parsed(tables[line.table], line.values)
            _note(found, line)
        except ValueError as error:
            raise invalid(path, f"line {number}: {error}") from None
        last = line
    if not isinstance(last, End):
        raise invalid(path, 'it is cut short: the last line of an export has the type "end"')
    return found


def _note(found: Survey, line: records.Line) -> None:
    if isinstance(line, Scoped) and line.project is not None and line.project not in found.projects:
        raise ValueError('no line of the type "project" before it has its project')
    if isinstance(line, ProjectLine):
        found.projects[line.path] = line
    elif isinstance(line, Forgotten):
        found.forgotten.add(line.hash)
    elif isinstance(line, EntryLine):
        if line.id in found.ids:
            raise ValueError(f"an earlier entry has the id {line.id} too")
        found.ids.add(line.id)
        found.names[line.project, line.identity, line.role] += 1
    if not isinstance(line, Start | End):
        found.counts[line.type] += 1

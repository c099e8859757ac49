"""Text that was taken off the record after it had been copied. The copies are never rewritten."""

from collections.abc import Iterator
from pathlib import Path

from echokeep.base.findings import Finding
from echokeep.features.levelsets import checkpoint, layout, sql
from echokeep.features.levelsets.checkpoint import MADE, UNRESOLVED, report_facts, source_of
from echokeep.features.levelsets.latest_reports import load
from echokeep.features.levelsets.signals import all_signals
from echokeep.memory.context import Context
from echokeep.store.projects import Project


def exposures(ctx: Context, project: Project) -> Iterator[Finding]:
    with ctx.store.read() as db:
        filed = sql.reports(db, project.id)
    root = project.path
    guarded = {row: report for row in filed if row.withholds and (report := load(ctx, project, Path(row.path)))}
    if not guarded:
        return

    by_source = {source_of(Path(row.path), root): report for row, report in guarded.items()}
    public = {fact for source, report in by_source.items() for fact in report_facts(report, source)}
    for path in layout.checkpoints(root):
        for fact in checkpoint.read_facts(checkpoint.read_checkpoint(ctx, root, path)):
            origin = by_source.get(fact.source) if fact.section in (MADE, UNRESOLVED) else None
            if origin and fact not in public and origin.record.withholds(fact.text):
                yield _finding(path, fact.source)
                break

    for signal in all_signals(ctx, project):
        for line in signal.body.split("\n") if signal.collisions else ():
            file, *sources = line.split("`")[1::2] or [""]
            for source in by_source.keys() & sources:
                if file not in by_source[source].made and by_source[source].record.withholds(file):
                    yield _finding(signal.path, source)

    originals = {(row.conversation, layout.original_name(Path(row.path))): row for row in guarded}
    for row in filed:
        original = originals.get((row.conversation, layout.original_name(Path(row.path))))
        if original and original.digest != row.digest and (copy := load(ctx, project, Path(row.path))):
            report = guarded[original]
            if any(map(report.record.withholds, set(copy.body.split("\n")) - set(report.body.split("\n")))):
                yield _finding(Path(row.path), source_of(Path(original.path), root))


def _finding(path: Path, source: str) -> Finding:
    return Finding(
        "OFF_THE_RECORD_COPY",
        "warning",
        str(path),
        f"holds text that {source} has since taken off the record",
        "Delete this file, and remove it from git history if it was committed.",
    )

"""Checks for entries that have left their files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.keeping import AT_ONCE
from echokeep.model.kept import KeptFrom
from echokeep.store import kept, projects

_RECENT = timedelta(days=14)
_NAMED_ORIGINS = 3
_FIX = "See them with `echokeep kept list`; then `echokeep kept restore` or `echokeep kept drop`."


def left_entries(ctx: Context) -> Iterator[Finding]:
    many, since = ctx.settings.git.many_entries, (ctx.clock() - _RECENT).isoformat(timespec="seconds")
    origins: defaultdict[int, Counter[str]] = defaultdict(Counter)
    with ctx.store.read() as db:
        paths = {projects.GLOBAL: ctx.home.global_echoes} | {p.id: p.path for p in projects.registered(db)}
        for project_id, place, count in kept.counts(db):
            origins[project_id][str(KeptFrom.of(place))] += count
        missing = {pk: kept.went_missing(db, pk, ctx.extensions.keeping_kinds, since=since) for pk in paths}
    for project_id, path in paths.items():
        if total := origins[project_id].total():
            named = ", ".join(f"{n} from {origin}" for origin, n in origins[project_id].most_common(_NAMED_ORIGINS))
            message = f"{total} entries are in no file here, and are kept: {named}"
            yield Finding("ENTRIES_KEPT", "warning" if total >= many else "info", str(path), message, _FIX)
        times = list(map(datetime.fromisoformat, missing[project_id]))
        if any(last - first <= AT_ONCE for first, last in zip(times, times[many - 1 :], strict=False)):
            message = f"{len(times)} entries were deleted from their files lately, many of them at once"
            yield Finding("ENTRIES_MISSING", "warning", str(path), message, _FIX)


CHECKS = (left_entries,)

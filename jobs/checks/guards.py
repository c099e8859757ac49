"""A person who counts on a guard must learn that it has stopped guarding."""

from collections.abc import Iterator

from echokeep.base.findings import Finding
from echokeep.features.guards.checking import load
from echokeep.memory.context import Context
from echokeep.store import projects, views


def suspended(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        project_ids = [projects.GLOBAL, *(project.id for project in projects.registered(db))]
        idle = {each.pk: each.guard for each in load(db.raw, project_ids) if each.guard.suspended}
        entries = views.load(db, list(idle))
    for pk, guard in idle.items():
        again = (
            f"Confirm it with `echokeep guard {guard.id} {guard.mode}`, or take"
            if entries[pk].state == "active"
            else "Take"
        )
        yield Finding(
            "GUARD_SUSPENDED",
            "warning",
            entries[pk].path or str(ctx.home.store),
            f"the guard {guard.id} stops nothing, since {guard.suspended}",
            f"{again} it off with `echokeep guard {guard.id} off`.",
        )


CHECKS = (suspended,)

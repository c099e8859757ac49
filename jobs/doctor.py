"""Running the doctor's checks."""

from echokeep.base.errors import explain
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.store import findings
from jobs.registry import Job, checks


def doctor(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Run every check, and store what it finds."""
    fresh: set[Finding] = set()
    for check in checks():
        try:
            found = list(check(ctx))
        except Exception as error:
            found = [Finding.of(explain(error))]
        fresh.update(found)
        if not dry_run:
            with ctx.store.write(durable=False) as db:
                findings.replace(db, f"check:{check.__name__}", found)
    with ctx.store.read() as db:
        return {"findings": len(fresh.union(findings.current(db)))}


JOBS = (Job("doctor", doctor, lambda settings: settings.schedule.doctor_seconds),)

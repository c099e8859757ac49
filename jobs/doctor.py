"""Running the doctor's checks."""

from echokeep.context import Context
from echokeep.errors import explain
from echokeep.findings import Finding
from echokeep.store import findings
from jobs.kinds import Job, checks


def doctor(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Run every check, and store what it finds."""
    total = 0
    for check in checks():
        try:
            found = list(check(ctx))
        except Exception as error:
            found = [Finding.of(explain(error))]
        total += len(found)
        if not dry_run:
            with ctx.store.write(durable=False) as db:
                findings.replace(db, f"check:{check.__name__}", found)
    return {"findings": total}


JOBS = (Job("doctor", doctor, lambda settings: settings.schedule.doctor_seconds),)

"""Checks of sharing. They read what the last exchange left, and never wait for the server."""

from collections import defaultdict
from collections.abc import Iterator

from echokeep.base.findings import Finding, Severity
from echokeep.features.team.sql import team_outbox, team_shares
from echokeep.memory.context import Context
from echokeep.store import projects

_NAMED = 5


def sharing(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        shared = [
            (share, str(project.path), team_outbox.dead_letters(db, project.id))
            for share in team_shares.enabled(db)
            if (project := projects.by_id(db, share.project_id))
        ]
    for share, path, dead in shared:
        if problem := share.problem:
            severity: Severity = "warning" if problem.code == "TEAM_UNREACHABLE" else "error"
            yield Finding(problem.code, severity, path, problem.message, problem.fix)
        by_error = defaultdict(list)
        for letter in dead:
            by_error[letter.error].append(f"{letter.kind} {letter.subject}")
        for error, changes in by_error.items():
            named = ", ".join(changes[:_NAMED]) + (", …" if len(changes) > _NAMED else "")
            message = f"the team's server keeps refusing {len(changes)} change(s) ({named}): {error}"
            yield Finding(
                "TEAM_DEAD_LETTER", "error", path, message, "Remove the cause, then run `echokeep team repair`."
            )


CHECKS = (sharing,)

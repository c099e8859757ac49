"""What hooks captured from an agent's session becomes traces, which live only in the store."""

from datetime import timedelta

from echokeep.memory.context import Context
from echokeep.memory.ingest import ingest
from echokeep.model.entries import Draft, Place
from echokeep.model.propose import propose
from echokeep.store import sessions
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Job, Outcome

KIND = "session"


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    """The observation's path is `session:PROJECT:DAY:NAME`, which is also the key of its items."""
    _, _, day, name = observation.path.split(":", 3)

    def store(db: Db, kind: str, path: str, title: str, content: str) -> None:
        draft = Draft(title, content, "sessions", "traced", day, f"session:{name}", "system")
        proposal = propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)
        ingest(ctx, db, Place(observation.project_id, path, kind), [proposal])

    def commit(db: Db) -> Outcome:
        if edited := sessions.items(db, observation.path, "file"):
            store(
                db, KIND, observation.path, f"Files edited in session {name[:8]}", "\n".join(f"- {f}" for f in edited)
            )
        for number, prompt in enumerate(sessions.items(db, observation.path, "prompt")):
            path = f"{observation.path}:{observation.id}.{number}"
            store(db, "prompt", path, f"Prompt {observation.id}.{number} in session {name[:8]}", prompt)
        sessions.clear(db, observation.path, "prompt")
        return Outcome()

    return commit


def prune(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Drop the record of what old sessions were shown."""
    before = (ctx.clock() - timedelta(days=ctx.settings.recall.session_days)).isoformat()
    with ctx.store.write(durable=False) as db:
        old = sessions.count_before(db, before)
        if not dry_run:
            sessions.prune(db, before)
    return {"changed": old}


HANDLERS = (Handler(KIND, prepare),)
JOBS = (Job("sessions", prune, lambda settings: settings.recall.session_days * 86400 / 7),)

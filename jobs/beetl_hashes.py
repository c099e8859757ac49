"""The timed terminal-hash check, which trusts neither events nor a file's size and times."""

from echokeep.features.beetl import hints, indexing, integrity
from echokeep.features.beetl import sql as beetl
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import projects, queue
from echokeep.store.queue import Hint
from jobs.registry import Job

_PAGE = 200


def terminal_hashes(ctx: Context, *, dry_run: bool) -> dict[str, object]:
    """Hash every beetl session again, and hold the finished ones to their recorded hashes."""
    with ctx.store.read() as db:
        registered = projects.registered(db)
    examined = changed = 0
    for project in filter(is_available, registered):
        with ctx.store.read() as db:
            copies, session_ids = beetl.copies(db, project.id), beetl.session_ids(db, project.id)
        outdated = [
            Hint(hints.SESSION, str(integrity.path_of(project, copy.checkout, copy.file)), project.id)
            for copy in copies
            if not ctx.stopping.is_set() and indexing.is_outdated(ctx, project, copy)
        ]
        examined, changed = examined + len(copies), changed + len(outdated)
        if dry_run or ctx.stopping.is_set():
            continue
        queue.enqueue(ctx.store, outdated, due=ctx.clock().timestamp())
        for first in range(0, len(session_ids), _PAGE):
            with ctx.store.write() as db:
                # With files unread, a session that has only moved would pass for missing.
                if not beetl.has_unread(db, project.id, hints.SESSION) and projects.by_id(db, project.id) == project:
                    integrity.review(ctx, db, project, session_ids[first : first + _PAGE])
    return {"examined": examined, "changed": changed}


JOBS = (Job("terminal-hashes", terminal_hashes, lambda settings: settings.of(BeetlSettings).check_seconds),)

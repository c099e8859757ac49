"""A checkout's HEAD moved. That can delete a kept entry without changing any file here."""

from pathlib import Path

from echokeep.base.checkouts import repository_root
from echokeep.base.files import stamp
from echokeep.base.git_history import Position, Repository
from echokeep.memory import keeping
from echokeep.memory.context import Context
from echokeep.store import files, kept
from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.queue import Observation
from jobs.registry import Commit, Handler, Outcome


def prepare(ctx: Context, project: Project | None, observation: Observation) -> Commit:
    assert project is not None
    folder = Path(observation.path).parents[1]
    repository = next((found for found in map(Repository, project.checkouts) if found.folder == folder), None)
    if not repository:
        return lambda db: Outcome(unwatched=True)
    now = repository.position()
    with ctx.store.read() as db:
        last = Position(*files.memo(db, observation.hint) or now._replace(commit=""))
        stamps = kept.settled_files(db, project.id, ctx.extensions.keeping_kinds)
    tips = [*(move.new for move in repository.moves(last)), now.commit]
    deleted = keeping.deleted_since(ctx, project, repository, tips, last.commit)
    # Git has not touched these, so whatever leaves them later leaves from here.
    unchanged = [
        path
        for path, seen in stamps.items()
        if project.checkout_of(Path(path)) == repository.root
        and repository_root(Path(path).parent) == repository.root
        and stamp(path) == seen
    ]

    def commit(db: Db) -> Outcome:
        keeping.let_go(ctx, db, deleted)
        kept.note_seen(db, project.id, unchanged, kept.Seen(repository.root, now))
        return Outcome(memo=now)

    return commit


HANDLERS = (Handler("head", prepare),)

"""Rescans enqueue whatever events missed, by comparing each file with how its handler last saw it."""

from collections.abc import Collection, Iterable

from echokeep.base.errors import misnamed
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.memory.projects import is_available
from echokeep.store import files, findings, projects, queue
from echokeep.store.projects import GLOBAL, Project
from echokeep.store.queue import Hint
from watchers.plan import targets
from watchers.walk import Walk, walk


def scopes(ctx: Context, project_ids: Iterable[int] | None = None) -> dict[int, Project | None]:
    """The global scope and the registered projects, or those of them that are named."""
    with ctx.store.read() as db:
        if project_ids is None:
            return {GLOBAL: None} | {project.id: project for project in projects.registered(db)}
        found = {pk: projects.by_id(db, pk) for pk in project_ids}
    return {pk: project for pk, project in found.items() if project or pk == GLOBAL}


def changes(ctx: Context, project: Project | None, found: Walk, without: Collection[str] = ()) -> list[Hint]:
    """The files that are new, changed or gone, and that the queue does not hold already."""
    if project and not is_available(project):
        return []
    with ctx.store.read() as db:
        known = files.stamps(db, project.id if project else GLOBAL)
        known = {hint: seen for hint, seen in known.items() if hint.kind not in without}
        # Enqueueing these again would cut their backoff short, or undo their dead letter.
        failing = queue.failing(db, project.id if project else GLOBAL)
    unreadable = tuple(f"{folder}/" for folder in found.unreadable)
    changed = {hint for hint in found.files if stamp(hint.path) != known.get(hint)}
    changed |= {hint for hint in known.keys() - found.files if not hint.path.startswith(unreadable)}
    # The main checkout before its worktrees and archives, more often than not.
    return sorted(changed - failing, key=lambda hint: (len(hint.path), hint))


def enqueue_changes(ctx: Context, project: Project | None, found: Walk, without: Collection[str] = ()) -> list[Hint]:
    project_id = project.id if project else GLOBAL
    hints = changes(ctx, project, found, without)
    unreadable = [
        Finding("FILE_UNREADABLE", "error", folder, f"cannot be listed: {error.strerror}", "Make it readable.")
        for folder, error in found.unreadable.items()
    ]
    unreadable += [Finding.of(misnamed(path), "warning") for path in found.misnamed]
    owner = f"folders:{project_id}"
    with ctx.store.read() as db:
        if not hints and findings.of(db, owner) == set(unreadable):
            return []
    with ctx.store.write(durable=False) as db:
        queue.enqueue(ctx.store, hints, due=ctx.clock().timestamp())
        findings.replace(db, owner, unreadable, project_id=project_id)
    return hints


def rescan(
    ctx: Context, project_ids: Iterable[int] | None = None, *, dry_run: bool = False, without: Collection[str] = ()
) -> list[Hint]:
    """`without` names kinds of file to leave alone."""
    hints = []
    for project_id, project in scopes(ctx, project_ids).items():
        found = walk([target for target in targets(ctx, project) if target.kind not in without], project_id)
        hints += (changes if dry_run else enqueue_changes)(ctx, project, found, without)
    return hints

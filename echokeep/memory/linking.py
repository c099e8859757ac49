"""Links that a person or an agent draws between two entries."""

from echokeep.api.entries import LinkKind
from echokeep.base.errors import usage_error
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.store import audit, links
from echokeep.store.views import Key


def link(ctx: Context, source: Key, target: Key, kind: LinkKind, *, actor: str, remove: bool = False) -> bool:
    """Draw or remove `source kind target`. False if that changed nothing."""
    if source.pk == target.pk:
        raise usage_error("an entry cannot be linked to itself", fix="Name two entries.")
    if kind in ("supersedes", "contradicts") and source.project_id != target.project_id:
        # Every other project reads the global entry too.
        raise usage_error(f"`{kind}` cannot join a project's entry and a global one", fix="Name two of one scope.")
    with ctx.store.write() as db:
        reverse = kind in ("related", "contradicts") and links.remove(db, target.pk, source.pk, kind)
        existed = links.remove(db, source.pk, target.pk, kind) or reverse
        if not remove:
            if kind == "supersedes" and links.would_loop(db, source.pk, target.pk):
                raise usage_error(f"{target.id} already supersedes {source.id}", fix="Remove that link first.")
            links.add(db, source.pk, target.pk, kind, made_by=actor, at=ctx.instant())
        if changed := existed == remove:
            action = "unlinked" if remove else "linked"
            change = audit.Change(source.project_id, source.id, action, None, f"{kind} {target.id}", actor)
            audit.record(db, [change], at=ctx.timestamp())
            recompute_state(ctx, db, [target.pk], actor=actor)
    return changed

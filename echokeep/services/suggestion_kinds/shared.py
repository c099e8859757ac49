"""Several projects learned the same lesson."""

from echokeep.base.errors import usage_error
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.memory.verdicts import judge
from echokeep.services.consolidation.suggesting import can_be_elevated
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.sources.echoes import elevation
from echokeep.store import comparing, verdicts, views
from echokeep.store.projects import GLOBAL

_UNDONE = "its elevation was undone"


def elevate(ctx: Context, decision: Decision) -> Effect:
    key, entry = decision.keys[0], decision.entries[0]
    with ctx.store.read() as db:
        if not can_be_elevated(comparing.notes(db, [key.pk])[key.pk]):
            raise usage_error(f"{key.id} is not in a shared echo file", fix="Keep another entry of the suggestion.")
    project = projects.require(ctx, entry.project or "")
    domains = elevation.domains(ctx, project)
    domain = next((name for name in (entry.domain, "general") if name and name in domains), domains[0])
    written = elevation.elevate(ctx, project, [entry], domain, past_limit=True).elevated
    ctx.catch_up([GLOBAL])
    with ctx.store.write() as db:
        copies = views.by_hash(db, key.hash, GLOBAL)
        undone = [copy for copy in copies if (given := verdicts.on(db, GLOBAL, copy.text)) and given.reason == _UNDONE]
        for copy in undone[:1]:
            judge(ctx, copy, None, person=decision.person, reason=None, confirmed_by=decision.confirmed_by)
    made = [copy.id for copy in (copies[-1:] if written else undone)]
    return Effect(f"{key.id} of {project.path.name} is in the global echoes.", {"copies": made})


def withdraw(ctx: Context, decision: Decision) -> None:
    """echokeep only appends to the global file, so the copy is deprecated."""
    with ctx.store.write() as db:
        for copy in (
            key for name in decision.suggestion.undo["copies"] for key in views.by_id_prefix(db, name, [GLOBAL])
        ):
            judge(ctx, copy, "deprecated", person=decision.person, reason=_UNDONE, confirmed_by=decision.confirmed_by)


KINDS = (Kind("shared", 10, "copies the first to the global echoes", elevate, withdraw, writes_files=True),)

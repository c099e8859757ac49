"""Marking a delivery helpful or wrong."""

from echokeep.api.deliveries import GiveFeedback, Marked
from echokeep.base.errors import EchokeepError
from echokeep.features.deliveries import sql
from echokeep.memory.context import Context
from echokeep.store import audit, triggers
from echokeep.store.views import Key


def give(ctx: Context, project_id: int, key: Key, request: GiveFeedback, *, by: str) -> Marked:
    """A derived trigger that is marked wrong goes quiet, until the same delivery is marked helpful."""
    wanted, is_wrong = request.delivery, request.feedback == "wrong"
    with ctx.store.write() as db:
        before = None if wanted is None else wanted + 1
        found = sql.newest(db, project_id, session=request.session, entry=key.pk, before=before, limit=1)
        if not found or wanted not in (None, found[0].id):
            raise EchokeepError(
                "NOT_DELIVERED",
                f"the record has no such delivery of {key.id}",
                fix=f"See `echokeep deliveries --entry {key.id}`.",
            )
        lesson = next(each for each in found[0].lessons if each.id == key.id)
        sql.mark(db, found[0].id, key.pk, request.feedback, by=by)
        derived = None if lesson.stated else lesson.trigger or None
        if derived and is_wrong:
            triggers.add(db, key.pk, derived, made_by=by, at=ctx.timestamp(), quiet=True)
        elif derived and lesson.feedback == "wrong":
            triggers.remove(db, key.pk, derived, quiet=True)
        change = audit.Change(key.project_id, key.id, "feedback", lesson.feedback, request.feedback, by)
        audit.record(db, [change], at=ctx.timestamp())
    return Marked(key.id, found[0].id, request.feedback, derived if is_wrong else None)

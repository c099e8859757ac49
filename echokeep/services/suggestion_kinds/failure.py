"""The same failure came up in several sessions."""

from echokeep.base.errors import EchokeepError
from echokeep.features.history.failures import KIND
from echokeep.memory.context import Context
from echokeep.memory.verdicts import judge
from echokeep.model.entries import Draft
from echokeep.model.triggers import parse_trigger
from echokeep.services.saving import save_draft, title_from
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.store import views
from echokeep.store.views import Key

TAKEN_BACK = "its suggestion was taken back"


def _key(ctx: Context, decision: Decision, entry_id: str) -> Key | None:
    with ctx.store.read() as db:
        return next(iter(views.by_id_prefix(db, entry_id, [decision.suggestion.project_id])), None)


def save_lesson(ctx: Context, decision: Decision) -> Effect:
    details = decision.suggestion.details
    if not details:
        raise EchokeepError("SUGGESTION_UNKNOWN", "the history behind this suggestion was erased", fix="Dismiss it.")
    text, trigger = (decision.text or "").strip() or details["lesson"], parse_trigger(details["trigger"])
    day = ctx.today().isoformat()
    draft = Draft(title_from(text), text, "saved", "inscribed", day, "echokeep:failure", "human", tags=(trigger.tag,))
    saved = save_draft(ctx, decision.folder, draft)
    key = _key(ctx, decision, saved.id) if saved.id else None
    renewed = saved.reason == TAKEN_BACK
    if not key or not (renewed or saved.status in ("saved", "duplicate")):
        problem = f"the lesson was not saved: {saved.reason or saved.status}"
        raise EchokeepError("LESSON_NOT_SAVED", problem, fix="Accept it in other words, or dismiss it.")
    if renewed:
        judge(ctx, key, None, person=decision.person, reason=None, confirmed_by=decision.confirmed_by)
    elif saved.status == "duplicate":
        # The entry was there before, so an undo leaves it.
        return Effect(f"{key.id} says this already, and now comes up at {trigger}.")
    return Effect(f"Saved as {key.id}, which comes up at {trigger}.", {"saved": key.id})


def deprecate_lesson(ctx: Context, decision: Decision) -> None:
    """echokeep only appends to the file, so the entry stays in it."""
    saved = decision.suggestion.undo.get("saved")
    if key := _key(ctx, decision, saved) if saved else None:
        judge(ctx, key, "deprecated", person=decision.person, reason=TAKEN_BACK, confirmed_by=decision.confirmed_by)


KINDS = (
    Kind(
        KIND, 50, "saves it as a lesson that comes up at this error", save_lesson, deprecate_lesson, writes_files=True
    ),
)

"""An agent proposes a lesson. No other agent is told it before a person accepts."""

from echokeep.base.errors import EchokeepError
from echokeep.memory.context import Context
from echokeep.memory.verdicts import judge
from echokeep.model.entries import Draft
from echokeep.model.triggers import parse_trigger
from echokeep.services.saving import save_draft, title_from
from echokeep.services.suggestion_kinds import Decision, Effect, Kind
from echokeep.services.suggestion_kinds.failure import TAKEN_BACK, deprecate_lesson
from echokeep.store import views


def save_proposed(ctx: Context, decision: Decision) -> Effect:
    details = decision.suggestion.details
    text = (decision.text or "").strip() or details.get("lesson", "")
    tags = tuple(parse_trigger(each).tag for each in details.get("when", "").splitlines())
    draft = Draft(title_from(text), text, "saved", date=ctx.today().isoformat(), source="echokeep:tend", tags=tags)
    saved = save_draft(ctx, decision.folder, draft)
    if saved.status == "duplicate":
        return Effect(f"{saved.id} says this already.")
    if saved.id and saved.reason == TAKEN_BACK:
        with ctx.store.write() as db:
            for key in views.by_id_prefix(db, saved.id, [decision.suggestion.project_id]):
                judge(ctx, key, None, person=decision.person, reason=None, confirmed_by=decision.confirmed_by)
    elif saved.status != "saved":
        raise EchokeepError("LESSON_NOT_SAVED", f"the lesson was not saved: {saved.reason}", fix="Dismiss it.")
    return Effect(f"Saved as {saved.id}.", {"saved": saved.id})


KINDS = (Kind("proposed", 45, "saves it, as an agent's", save_proposed, deprecate_lesson, writes_files=True),)

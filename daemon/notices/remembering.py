"""A prompt that begins with `remember:` is saved. For one that only looks like a rule, the agent is asked to judge."""

from collections.abc import Iterator

from daemon.app import App
from daemon.notices import Notice, Occasion
from echokeep.base.errors import EchokeepError
from echokeep.features.history import prompts
from echokeep.features.history.keeping import without_additions
from echokeep.features.history.settings import HistorySettings
from echokeep.model.entries import Draft
from echokeep.model.propose import clean, content_hash
from echokeep.services.saving import save_draft, title_from

_NUDGE = (
    "This prompt may state a lasting rule. If it does, save it with memory_save, with the triggers for when it applies."
)


def _saved(app: App, occasion: Occasion, text: str) -> str:
    day = app.today().isoformat()
    draft = Draft(
        title_from(text) or "Note", text, "saved", "inscribed", day, "echokeep:remember", "human", confidence=0.9
    )
    try:
        # Not `save`, whose search for neighbours may wait for the model longer than a hook can.
        reply = save_draft(app, str(occasion.checkout), draft)
    except EchokeepError as error:
        return f"The user's note was not saved: {error.message}. Tell them: {error.fix}"
    if reply.status in ("saved", "duplicate"):
        return f"The user's note is saved as {reply.id}; there is no need to save it again."
    return f"The user's note was not saved: {reply.reason or reply.status}. Tell them so."


def lesson_in_prompt(app: App, occasion: Occasion) -> Iterator[Notice]:
    hook = occasion.hook
    # A subagent's prompt is an agent's words.
    if hook.event != "user-prompt-submit" or hook.subagent:
        return
    said = without_additions(hook.prompt)
    if text := prompts.to_remember(said):
        outcome = _saved(app, occasion, text)
        yield Notice(f"remember:{content_hash(outcome)[:12]}", outcome)
    elif app.settings.of(HistorySettings).nudge and prompts.looks_standing(said):
        yield Notice(f"nudge:{content_hash(clean(said))[:12]}", _NUDGE)


NOTICES = (lesson_in_prompt,)

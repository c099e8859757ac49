"""Saving an entry, the learnings in a text, or a session's summary."""

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from daemon.operations.editing import edit
from echokeep.api.editing import Edit
from echokeep.api.saving import Capture, Captured, Save, Saved, SaveSummary
from echokeep.model.end_dates import until_tag
from echokeep.services import saving
from echokeep.services.capture import save_learnings, save_summary


@operation(catch_up=False)
def save(app: App, request: Save) -> Saved:
    older = entry_key(app, request.project, request.supersedes, request.scope) if request.supersedes else None
    saved = saving.save(app, request, supersedes=older)
    if saved.entry and request.until is not None and until_tag(request.until) not in saved.entry.tags:
        # The text was there already, so nothing was appended that could carry the date.
        saved.entry = edit(app, Edit(project=request.project, id=saved.entry.id, until=request.until)).entry
    return saved


@operation(catch_up=False)
def capture(app: App, request: Capture) -> Captured:
    return save_learnings(app, request.project, request.content)


@operation(catch_up=False)
def session_summary(app: App, request: SaveSummary) -> Saved:
    return save_summary(app, request.project, request.summary, session=request.session, title=request.title)

"""Keeping what an agent said on the way.

Nobody chose these words for keeping, so they are observations, and age out unless they are used.
"""

from pathlib import Path

from echokeep.api.saving import Captured, Saved
from echokeep.features.history.pick_up import note_summary
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.model.entries import Draft
from echokeep.model.learnings import learnings
from echokeep.services.saving import save_draft, title_from


def save_learnings(ctx: Context, folder: str, content: str) -> Captured:
    day = ctx.today().isoformat()
    drafts = [
        Draft(title_from(text), text, "captured", "observations", day, "echokeep:capture", confidence=0.7)
        for text in learnings(content)
    ]
    results = [save_draft(ctx, folder, draft) for draft in drafts]
    return Captured(len(results), sum(result.status == "saved" for result in results), results)


def save_summary(ctx: Context, folder: str, summary: str, *, session: str = "", title: str | None = None) -> Saved:
    day, source = ctx.today().isoformat(), f"session:{session}" if session else "session"
    draft = Draft(title or f"Session: {title_from(summary)}", summary, "sessions", "observations", day, source)
    saved = save_draft(ctx, folder, draft)
    if saved.id and saved.status in ("saved", "duplicate"):
        note_summary(ctx, projects.require(ctx, folder).checkout_of(Path(folder).resolve()), saved.id)
    return saved

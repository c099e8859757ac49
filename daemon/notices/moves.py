"""Telling a session that its project's memory was left behind by a move."""

from collections.abc import Iterator

from daemon.app import App
from daemon.notices import Notice, Occasion
from echokeep.api.hooks import HookEvent
from echokeep.memory.moves import moved_to


def offer_merge(app: App, hook: HookEvent) -> str:
    """Also for a folder that is not registered, where hooks say nothing else."""
    moved = moved_to(app, hook.project) if hook.event == "session-start" else None
    return f"echokeep: tell the user this. {moved.advice}" if moved else ""


def moved_project(app: App, occasion: Occasion) -> Iterator[Notice]:
    if text := offer_merge(app, occasion.hook):
        yield Notice("moved", text)


NOTICES = (moved_project,)

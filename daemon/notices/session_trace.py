"""Notes the files that a session edits and, if the setting says so, its prompts."""

import os
from pathlib import Path

from daemon.app import App
from daemon.notices import Occasion
from echokeep.model.propose import clean
from echokeep.search.recall import trimmed
from echokeep.store import queue, sessions
from echokeep.store.db import Db
from jobs.session_capture import KIND


def _key(app: App, occasion: Occasion) -> str:
    return f"session:{occasion.project.id}:{app.today()}:{clean(occasion.hook.session)}"


def _capture(app: App, occasion: Occasion, kind: sessions.ItemKind, value: str) -> None:
    key = _key(app, occasion)

    def note(db: Db) -> None:
        sessions.add(db, key, kind, [value], at=app.timestamp())
        queue.enqueue(app.store, [queue.Hint(KIND, key, occasion.project.id)], due=app.clock().timestamp())

    app.store.write_soon(note)


def edited_today(app: App, occasion: Occasion) -> list[str]:
    with app.store.read() as db:
        return sessions.items(db, _key(app, occasion), "file")


def note_edits(app: App, occasion: Occasion) -> None:
    if occasion.hook.event != "post-tool-use":
        return
    for file, _ in occasion.hook.edits:
        path = Path(os.path.realpath(file))
        if path.is_relative_to(checkout := occasion.project.checkout_of(path)):
            name = " ".join(clean(str(path.relative_to(checkout))).splitlines())
            if name not in edited_today(app, occasion):
                _capture(app, occasion, "file", name)


def note_prompt(app: App, occasion: Occasion) -> None:
    prompt = occasion.hook.prompt
    if prompt and app.settings.recall.capture_prompts and (safe := clean(prompt, limit=4 * len(prompt)).strip()):
        _capture(app, occasion, "prompt", trimmed(safe, app.settings.limits.query_bytes))


LISTENERS = (note_edits, note_prompt)

"""The latest checkpoint, whether a report is due, and the open signals."""

import json
import os
from collections.abc import Iterator

from daemon.app import App
from daemon.notices import Notice, Occasion
from echokeep.features.levelsets import layout
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.signals import is_addressed, names_of


def open_signals(app: App, occasion: Occasion) -> Iterator[Notice]:
    if occasion.hook.event not in ("session-start", "user-prompt-submit"):
        return
    with app.store.read() as db:
        signals = levelsets.open_signals(db, occasion.project.id)
        newest = levelsets.newest_reports(db, occasion.project.id) if signals and occasion.hook.agents else {}
    names = names_of(occasion.hook.agents, newest)
    for signal in signals:
        # A session with no name may be anyone, so it is shown whom each signal is for.
        if not names or is_addressed(signal.addressee, names):
            sender, to, subject = map(_quoted, (signal.sender, signal.addressee, signal.subject))
            yield Notice(
                f"signal:{signal.name}",
                f"{'Urgent' if signal.urgent else 'Open'} {signal.type} signal from {sender} to {to}: {subject}. "
                f"If it is for you, read {_quoted(os.path.relpath(signal.path, occasion.checkout))} "
                "and acknowledge it with `echokeep signal ack FILE`.",
            )


def _quoted(text: str) -> str:
    """Another agent's words, short and marked as such."""
    return json.dumps(text if len(text) <= 300 else f"{text[:300]}…", ensure_ascii=False)


def standing(app: App, occasion: Occasion) -> Iterator[Notice]:
    if occasion.hook.event != "session-start":
        return
    with app.store.read() as db:
        if not levelsets.in_use(db, occasion.project.id):
            return
        newest = levelsets.newest_reports(db, occasion.project.id)
        automatic = levelsets.is_automatic(db, occasion.project.id)
    if checkpoints := layout.checkpoints(occasion.project.path):
        path = os.path.relpath(checkpoints[-1], occasion.checkout)
        yield Notice(
            f"checkpoint:{path}", f"The latest levelset checkpoint is {path}: who works on what, what is open."
        )
    hours = app.settings.of(LevelsetsSettings).due_hours
    if not hours or not (newest or automatic):
        return
    own = [newest[key][0] for key in map(layout.name_key, occasion.hook.agents) if key in newest]
    written = max(own or [written for written, _ in newest.values()], default=None)
    if written is None:
        reason = "there is none yet"
    elif (age := (app.clock().timestamp() - written) / 3600) >= hours:
        reason = f"{'your' if own else 'the'} latest is {age:,.0f} hours old"
    else:
        return
    yield Notice("levelset:due", f"A new levelset report is due: {reason}. Start it with `echokeep levelset new NAME`.")


# Signals that find no room are told at the next prompt; the rest has only the session's start.
NOTICES = (standing, open_signals)

"""A new or compacted session is told where the work stood."""

from collections.abc import Iterator

from daemon.app import App
from daemon.notices import Notice, Occasion
from echokeep.features.history import pick_up


def last_session(app: App, occasion: Occasion) -> Iterator[Notice]:
    hook = occasion.hook
    if hook.event == "session-start" and not hook.subagent:
        accounts = pick_up.accounts(app, occasion.project, occasion.checkout, hook.session, compacted=hook.afresh)
        yield from (Notice(f"pick-up:{number}", text) for number, text in enumerate(accounts))


NOTICES = (last_session,)

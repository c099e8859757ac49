"""Notes that a client's hooks reach the daemon, for `doctor`."""

from daemon import last_calls
from daemon.app import App
from daemon.notices import Occasion


def note_call(app: App, occasion: Occasion) -> None:
    last_calls.note(app.home, occasion.hook.client, "hooks", app.clock())


LISTENERS = (note_call,)

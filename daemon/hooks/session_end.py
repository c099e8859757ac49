"""SessionEnd: the daemon lets go of what the session was shown."""

from daemon.hooks.exchange import Payload, ask, session_of
from echokeep.api.hooks import SessionEnded


def handle(payload: Payload) -> int:
    ask(SessionEnded(project=payload["cwd"], session=session_of(payload)))
    return 0

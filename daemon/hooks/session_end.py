"""SessionEnd: the daemon lets go of what the session was shown."""

from daemon.hooks.exchange import Payload, ask, session_of


def handle(payload: Payload) -> int:
    ask("hook.session_end", project=payload["cwd"], session=session_of(payload))
    return 0

"""SessionEnd: the session's capture is brought up to date."""

from daemon.hooks.exchange import Payload, ask, session_of


def handle(payload: Payload) -> int:
    ask("hook.session_end", project=payload["cwd"], session=session_of(payload))
    return 0

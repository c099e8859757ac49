"""SessionStart: the project's most important memories."""

from daemon.hooks.exchange import Payload, add_context, agent_names, ask, session_of
from echokeep.api.hooks import SessionStarted


def handle(payload: Payload) -> int:
    request = SessionStarted(
        project=payload["cwd"],
        session=session_of(payload),
        agents=tuple(agent_names(payload)),
        # After these the agent no longer has what it was shown.
        afresh=payload.get("source") in ("clear", "compact"),
    )
    return add_context("SessionStart", ask(request))

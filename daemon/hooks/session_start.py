"""SessionStart: the project's most important memories."""

from daemon.hooks.exchange import Payload, add_context, agent_names, ask, session_of


def handle(payload: Payload) -> int:
    reply = ask(
        "hook.session_start",
        project=payload["cwd"],
        session=session_of(payload),
        agents=agent_names(payload),
        # After these the agent no longer has what it was shown.
        afresh=payload.get("source") in ("clear", "compact"),
    )
    return add_context("SessionStart", reply)

"""UserPromptSubmit: the memories that bear on the prompt."""

from daemon.hooks.exchange import Payload, add_context, agent_names, ask, session_of

# The daemon trims further, after redacting.
_MAX_PROMPT = 100_000


def handle(payload: Payload) -> int:
    reply = ask(
        "hook.prompt",
        project=payload["cwd"],
        session=session_of(payload),
        agents=agent_names(payload),
        prompt=str(payload.get("prompt") or "")[:_MAX_PROMPT].encode(errors="replace").decode(),
    )
    return add_context("UserPromptSubmit", reply)

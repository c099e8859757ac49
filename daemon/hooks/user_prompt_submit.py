"""UserPromptSubmit: the memories that bear on the prompt."""

from daemon.hooks.exchange import Payload, add_context, agent_names, ask, session_of
from echokeep.api.hooks import PromptSubmitted

# Far past any prompt that is typed or pasted, and within what the socket takes.
_MAX_PROMPT = 1_200_000


def handle(payload: Payload) -> int:
    request = PromptSubmitted(
        project=payload["cwd"],
        session=session_of(payload),
        agents=tuple(agent_names(payload)),
        prompt=str(payload.get("prompt") or "")[:_MAX_PROMPT].encode(errors="replace").decode(),
    )
    return add_context("UserPromptSubmit", ask(request))

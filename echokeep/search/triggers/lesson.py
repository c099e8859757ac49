"""What a lesson's text says about when it applies."""

import re

from echokeep.model.triggers import Trigger

_FORBIDDEN = re.compile(r"\b(?:never|don't|do not|avoid) (?:run |use )?`([a-z][^`\n]{0,200})`", re.IGNORECASE)


def forbidden_commands(content: str) -> list[Trigger]:
    return [Trigger("command", span) for span in _FORBIDDEN.findall(content)]

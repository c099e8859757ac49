"""The `[history]` table."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from echokeep.base.section import Section


class HistorySettings(Section):
    keep_days: Annotated[int, Field(ge=0, le=36500)] = 730
    """What was said or done longer ago is deleted, and is not read. 0 keeps it for good."""
    message_bytes: Annotated[int, Field(ge=256)] = 16384
    """Only this much of a longer message or command is kept."""
    failure_sessions: Annotated[int, Field(ge=2)] = 3
    """A failure that recurs in this many sessions is suggested as a lesson."""
    every_seconds: NonNegativeFloat = 3600
    """Time between runs of the job that deletes old history and looks for such failures. 0 means never."""
    pick_up_days: Annotated[int, Field(ge=0, le=36500)] = 30
    """A new session is told of the last one on its branch, unless that is older than this. 0 means never."""
    nudge: bool = True
    """Ask the agent to save a prompt that looks like a standing instruction."""


SECTIONS = {"history": HistorySettings}

"""The `[team]` table."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from echokeep.base.section import Section


class TeamSettings(Section):
    sync_seconds: NonNegativeFloat = 30
    """Time between exchanges with the team's server; 0 for only on `team sync`."""
    batch: Annotated[int, Field(ge=1, le=10_000)] = 500
    """Changes sent, or fetched, in one transaction."""
    attempts: PositiveInt = 5
    """A change is dead-lettered after the server has refused it this often. An outage uses up none."""
    backoff_seconds: NonNegativeFloat = 5
    """The wait after the first refusal or outage; it doubles with each one."""
    max_backoff_seconds: NonNegativeFloat = 300
    """The longest such wait."""
    timeout_seconds: Annotated[int, Field(ge=2, le=3600)] = 15
    """How long to wait for a connection or a statement; a whole transaction gets four times as long."""


SECTIONS = {"team": TeamSettings}

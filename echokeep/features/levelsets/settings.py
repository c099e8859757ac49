"""The `[levelsets]` table."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from echokeep.base.section import Section


class LevelsetsSettings(Section):
    quiet_seconds: Annotated[float, Field(ge=0, le=60)] = 3
    """Automatic synthesis waits until no report has changed for this long."""
    synthesis_seconds: NonNegativeFloat = 60
    """Time between looks for an automatic synthesis that is still owed, as after a restart. 0 means never."""
    due_hours: NonNegativeFloat = 24
    """A session is told that a new report is due once the latest is this old. 0 means never."""
    file_bytes: Annotated[int, Field(ge=2**16)] = 2**20
    """A larger report or signal is refused with `FILE_TOO_LARGE`."""


SECTIONS = {"levelsets": LevelsetsSettings}

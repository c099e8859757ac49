"""The `[flame]` table."""

from pydantic import Field, PositiveInt

from echokeep.base.section import Section
from echokeep.features.flame.tasks import DEFAULT_TEAMS
from echokeep.model.settings.memory import Share


class FlameSettings(Section):
    teams: list[str] = Field(default=list(DEFAULT_TEAMS))
    """The teams that are gated and scored, as shell patterns."""
    assumption_gate: bool = True
    """Deny a task's first write until its assumptions are declared."""
    completion_gate: bool = True
    """Refuse a completion that does not pass. Off, it is still scored and its assumptions are kept."""
    threshold: Share = 0.7
    """A completeness score under this blocks completion."""
    elegance: bool = False
    """Ask a worker or fixer for the elegance check after a large change."""
    min_coverage: Share = 0.5
    """A violated assumption is shown if its entry holds this share of a new one's words, weighted by rarity."""
    min_similarity: Share = 0.5
    """It is also shown if the model finds it this similar."""
    report_bytes: PositiveInt = 2**20
    """A larger report, task file or criteria file is refused."""


SECTIONS = {"flame": FlameSettings}

"""Inner Flame's tools."""

from typing import cast

from daemon.mcp.link import Reply, relay, served
from daemon.mcp.tool import reading, writing
from echokeep.api.flame import Declare, Outcome, RecordOutcome, Role, ScoreReport


def flame_declare(team: str, task: str, assumptions: list[dict[str, str]] | str) -> Reply:
    """Declare what you assume, before a task's first write.

    Give at least three, each with `assumption`, `basis` and `risk_if_wrong`, as a list or as YAML text.
    `resembles` in the answer lists similar assumptions that were violated before: check those first.
    """
    given: str | list[object] = assumptions if isinstance(assumptions, str) else list(assumptions)
    return relay(Declare(project=served.project, team=team, task=task, assumptions=given))


def flame_outcome(team: str, task: str, number: int, outcome: str, note: str | None = None) -> Reply:
    """Record that a declared assumption is HELD, VIOLATED or UNVERIFIED, with a note on what you found.

    Do this before you complete the task, which writes the assumptions to the project's memory.
    """
    return relay(
        RecordOutcome(
            project=served.project, team=team, task=task, number=number, outcome=cast(Outcome, outcome), note=note
        )
    )


def flame_score(
    report: str, team: str, task: str | None = None, criteria: str | None = None, role: str | None = None
) -> Reply:
    """Score a report as completing the task will, and list what holds it back.

    `report` and `criteria` are paths of Markdown files in the project.
    """
    return relay(
        ScoreReport(
            project=served.project, report=report, team=team, task=task, criteria=criteria, role=cast(Role | None, role)
        )
    )


TOOLS = (*writing("flame", flame_declare, flame_outcome), *reading("flame", flame_score))

"""Inner Flame: declaring, outcomes, scores and their statistics."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from echokeep.api.entries import Entry
from echokeep.api.fields import ANY_CASE, Checked, Since
from echokeep.api.messages import Request


def _not_negative(number: int) -> int:
    if number < 0:
        raise ValueError("give 0 or more")
    return number


Outcome = Literal["HELD", "VIOLATED", "UNVERIFIED"]
Role = Literal["worker", "fixer", "reviewer", "researcher", "forger", "aggregator"]
Verdict = Literal["pass (elegant)", "pass", "partial", "fail"]
Period = Literal["day", "week", "month"]
AnyCaseOutcome = Annotated[Outcome, Checked(lambda value: str(value).upper(), first=True)]
AnyCaseRole = Annotated[Role, ANY_CASE]
Amount = Annotated[int, Checked(_not_negative)]


@dataclass
class Assumption:
    number: int
    assumption: str
    basis: str = ""
    risk_if_wrong: str = ""
    outcome: Outcome = "UNVERIFIED"
    note: str = ""

    @property
    def gist(self) -> str:
        """The same for two that differ in letter case and punctuation only."""
        return " ".join(re.findall(r"\w+", self.assumption.casefold()))


@dataclass
class Resemblance:
    number: int
    entry: Entry


@dataclass(frozen=True)
class Leftover:
    path: str
    line: int
    text: str


@dataclass
class Score:
    ok: bool
    score: float | None  # None for a team that is not scored
    met: list[str] = field(default_factory=list)
    partial: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    verdict: Verdict | None = None
    claimed: Verdict | None = None
    parts: dict[str, float] = field(default_factory=dict)
    elegance_required: bool = False
    reasons: list[str] = field(default_factory=list)
    leftovers: list[Leftover] = field(default_factory=list)
    text: str = ""


@dataclass
class Figures:
    scores: int = 0
    tasks: int = 0
    ok: int = 0
    mean: float | None = None
    passed: int = 0
    partial: int = 0
    failed: int = 0


@dataclass
class Declared:
    ok: bool
    team: str
    task: str
    assumptions: list[Assumption]
    resembles: list[Resemblance]
    warning: str


class Declare(Request[Declared], operation="flame.declare"):
    project: str
    team: str
    task: str
    assumptions: str | list[object]


@dataclass
class Outcomes:
    team: str
    task: str
    assumptions: list[Assumption]
    completed: bool
    written: int
    path: str


class RecordOutcome(Request[Outcomes], operation="flame.outcome"):
    project: str
    team: str
    task: str
    number: int | None = None
    outcome: AnyCaseOutcome | None = None
    note: str | None = None
    complete: bool = False


class ScoreReport(Request[Score], operation="flame.score"):
    project: str
    report: str
    team: str
    task: str | None = None
    criteria: str | None = None
    role: AnyCaseRole | None = None
    files_changed: Amount | None = None
    lines_added: Amount | None = None


@dataclass(kw_only=True)
class TeamFigures(Figures):
    team: str
    held: int
    violated: int
    unverified: int


@dataclass(kw_only=True)
class PeriodFigures(Figures):
    period: str


@dataclass
class Stats:
    teams: list[TeamFigures]
    periods: list[PeriodFigures]


class ShowStats(Request[Stats], operation="flame.stats"):
    project: str
    team: str | None = None
    since: Since | None = None
    by: Period = "day"


@dataclass
class Checklist:
    role: Role | None
    text: str


class ShowChecklist(Request[Checklist], operation="flame.protocol"):
    role: AnyCaseRole | None = None

"""Tables of Inner Flame."""

from sqlmodel import Field, SQLModel


class FlameAssumptionRow(SQLModel, table=True):
    __tablename__ = "flame_assumptions"

    project_id: int = Field(primary_key=True)
    team: str = Field(primary_key=True)
    task: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    assumption: str
    basis: str
    risk_if_wrong: str
    outcome: str
    note: str
    declared_at: str
    kept: bool  # the texts are then blank: the echo file holds them, where `forget` can reach them


class FlameScoreRow(SQLModel, table=True):
    __tablename__ = "flame_scores"

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    team: str
    task: str | None
    scored_at: str
    score: float
    verdict: str
    ok: bool

"""Tables of the icebox and of plans."""

from sqlmodel import Field, SQLModel


class IdeaRow(SQLModel, table=True):
    __tablename__ = "ideas"

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    title: str
    description: str
    priority: str
    status: str
    plan: int | None
    created_at: str
    updated_at: str


class PlanRow(SQLModel, table=True):
    __tablename__ = "plans"

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    title: str
    description: str
    status: str
    outcome: str
    created_at: str
    updated_at: str


class StepRow(SQLModel, table=True):
    __tablename__ = "plan_steps"

    plan: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    text: str
    status: str
    note: str

"""Tables of the record. They hold no lesson's text, but a trigger, a reason or a command may quote it."""

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class DeliveryRow(SQLModel, table=True):
    """One answer to a hook."""

    __tablename__ = "deliveries"
    __table_args__ = (Index("deliveries_by_session", "session", "subagent"), {"sqlite_autoincrement": True})

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    at: str
    session: str
    subagent: str
    client: str
    event: str
    moment: str
    stopped: bool


class DeliveredRow(SQLModel, table=True):
    __tablename__ = "delivered"

    delivery: int = Field(primary_key=True)
    entry: int = Field(primary_key=True, index=True)
    trigger: str
    stated: bool
    why: str
    feedback: str | None
    feedback_by: str | None
    unheeded: str | None  # the trigger of the forbidden command that ran afterwards

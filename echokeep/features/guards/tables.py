"""The table of guards. It holds digests of what the person confirmed, and no text."""

from sqlmodel import Field, SQLModel


class GuardRow(SQLModel, table=True):
    __tablename__ = "guards"

    entry: int = Field(primary_key=True)
    mode: str
    lesson: str  # of the title, the body and the triggers written with them
    triggers: str  # one for each trigger, separated by spaces
    made_by: str
    made_at: str

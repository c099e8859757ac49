"""Tables of what jobs suggest and people decide."""

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class SuggestionRow(SQLModel, table=True):
    """When the text of one of its entries goes, a trigger deletes an open one, and blanks a decided one's words."""

    __tablename__ = "suggestions"
    __table_args__ = (
        Index("one_suggestion", "project_id", "kind", "key", unique=True),
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    project_id: int
    kind: str
    key: str  # a hash of what it is about, by which a decision is remembered
    reason: str
    details: str  # JSON
    weight: float
    needs: int  # it is shown while this many of its entries are active
    made_at: str
    state: str
    advice: str | None  # an agent's
    decided_by: str | None
    decided_at: str | None
    undo: str | None  # JSON, with no entry's text


class SuggestedEntryRow(SQLModel, table=True):
    __tablename__ = "suggested_entries"

    suggestion: int = Field(primary_key=True)
    entry: int = Field(primary_key=True, index=True)
    project_id: int  # the suggestion's
    position: int

"""Tables of history. Its keyword index, `keywords_history`, is made by hand in the migration."""

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel


class HistoryProjectRow(SQLModel, table=True):
    __tablename__ = "history_projects"

    project_id: int = Field(primary_key=True)
    enabled: bool
    erased_at: str | None


class HistorySessionRow(SQLModel, table=True):
    __tablename__ = "history_sessions"
    __table_args__ = (Index("history_sessions_name", "name", "client", unique=True),)

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    client: str
    name: str  # the client's own id for it
    folder: str
    branch: str | None
    started_at: str
    ended_at: str


class HistoryEventRow(SQLModel, table=True):
    __tablename__ = "history_events"
    __table_args__ = (
        Index("history_events_key", "session", "key", unique=True),
        Index("history_events_cause", "cause", sqlite_where=text("cause IS NOT NULL")),
    )

    id: int | None = Field(default=None, primary_key=True)
    session: int
    key: int  # the same however often its transcript is read, and in a session that was forked from this one
    at: str
    branch: str | None
    speaker: str
    kind: str
    text: str
    outcome: str | None
    error: str
    cause: str | None  # the line of `error` that a lesson could be about
    forgotten: bool  # `forget` took something out of it, which no later read may put back


class SessionSummaryRow(SQLModel, table=True):
    """When, and on which branch, an agent on this machine saved an entry as its session's summary."""

    __tablename__ = "session_summaries"

    entry: int = Field(primary_key=True)
    project_id: int = Field(index=True)
    branch: str | None
    at: str

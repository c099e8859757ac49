"""Tables of the daemon's own work."""

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel


class ProjectRow(SQLModel, table=True):
    __tablename__ = "projects"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    path: str = Field(unique=True)
    device: int  # tells an unmounted folder from an emptied one
    removed: bool  # a removed project keeps its entries, so that adding it again restores them
    hooks: bool


class WorktreeRow(SQLModel, table=True):
    __tablename__ = "worktrees"

    path: str = Field(primary_key=True)
    project_id: int = Field(index=True)


class ObservationRow(SQLModel, table=True):
    __tablename__ = "observations"
    __table_args__ = (
        Index("one_pending", "kind", "path", "settled", unique=True, sqlite_where=text("state = 'pending'")),
        Index("observations_by_state", "state", "not_before"),
        Index("observations_by_path", "path"),
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    kind: str
    path: str
    project_id: int
    settled: bool
    state: str
    attempts: int
    not_before: float  # pending: when it is due; claimed: when the lease ends; else when it ended
    error: str | None = None


class FileRow(SQLModel, table=True):
    """A watched file as its handler last saw it."""

    __tablename__ = "files"

    path: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    project_id: int = Field(index=True)
    stamp: str
    memo: str | None  # the handler's own notes, as JSON
    read_at: str


class FindingRow(SQLModel, table=True):
    __tablename__ = "findings"

    id: int | None = Field(default=None, primary_key=True)
    owner: str = Field(index=True)
    project_id: int | None
    code: str
    severity: str
    path: str | None
    message: str
    fix: str
    line: int | None


class JobRow(SQLModel, table=True):
    __tablename__ = "jobs"

    name: str = Field(primary_key=True)
    last_run: str
    last_error: str | None


class MetaRow(SQLModel, table=True):
    __tablename__ = "meta"

    key: str = Field(primary_key=True)
    value: str

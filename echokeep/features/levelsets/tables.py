"""Tables of levelsets. The text stays in the files; these hold what is needed to find the right one quickly."""

from sqlmodel import Field, SQLModel


class LevelsetProjectRow(SQLModel, table=True):
    __tablename__ = "levelset_projects"

    project_id: int = Field(primary_key=True)
    automatic: bool
    due: float | None  # when an automatic synthesis is owed
    last_number: int


class LevelsetReportRow(SQLModel, table=True):
    __tablename__ = "levelset_reports"

    path: str = Field(primary_key=True)
    project_id: int = Field(index=True)
    conversation: str | None  # its key; None if the file cannot be read
    tier: int | None
    date: str | None
    written: float
    modified: float
    digest: str
    withholds: bool


class LevelsetSignalRow(SQLModel, table=True):
    __tablename__ = "levelset_signals"

    path: str = Field(primary_key=True)
    project_id: int = Field(index=True)
    name: str
    type: str
    sender: str
    addressee: str
    subject: str
    urgent: bool
    open: bool


class LevelsetCollisionRow(SQLModel, table=True):
    """A collision that has been raised."""

    __tablename__ = "levelset_collisions"

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    mark: str

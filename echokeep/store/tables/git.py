"""The table by which git's changes to a file are told from a person's."""

from sqlmodel import Field, SQLModel


class GitPositionRow(SQLModel, table=True):
    """Where git stood when a file last held all of its entries. See `echokeep.base.git_history.Position`."""

    __tablename__ = "git_positions"

    project_id: int = Field(primary_key=True)
    path: str = Field(primary_key=True)
    checkout: str
    commit_id: str
    branch: str
    stash: str
    log_size: int
    at: int

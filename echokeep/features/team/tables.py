"""Tables of sharing. Triggers in the migration fill the outbox, and drop what hangs on a deleted entry."""

from typing import Any

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel

_ZERO: dict[str, Any] = {"server_default": text("0")}


class ShareRow(SQLModel, table=True):
    """A project that is shared, or was."""

    __tablename__ = "team_shares"

    project_id: int = Field(primary_key=True)
    name: str
    writer: str  # a random name for this copy of the project
    remote: str  # the project's id on the server, which `cursor` belongs to
    enabled: bool
    cursor: int = Field(sa_column_kwargs=_ZERO)
    applying: bool = Field(sa_column_kwargs=_ZERO)  # inside a transaction that stores the team's changes
    synced_at: str | None
    failures: int = Field(sa_column_kwargs=_ZERO)
    not_before: float = Field(sa_column_kwargs=_ZERO)
    error: str | None  # JSON


class OutboxRow(SQLModel, table=True):
    """Something has changed. The row holds no text: that is read when it is sent."""

    __tablename__ = "team_outbox"
    __table_args__ = (Index("one_change", "project_id", "kind", "subject", unique=True),)

    id: int | None = Field(default=None, primary_key=True)
    project_id: int = Field(index=True)
    kind: str
    subject: str
    stamp: int  # random, and new with every further change
    seen: int  # the cursor when the first change was made
    base: int | None  # the digest of the text that an edit started from
    hash: str | None  # of an entry that was deleted
    judged: bool = Field(sa_column_kwargs=_ZERO)
    private: bool = Field(sa_column_kwargs=_ZERO)
    attempts: int = Field(sa_column_kwargs=_ZERO)
    not_before: float = Field(sa_column_kwargs=_ZERO)
    dead: bool = Field(sa_column_kwargs=_ZERO)
    error: str | None


class KeyRow(SQLModel, table=True):
    """The name that an entry has on the server."""

    __tablename__ = "team_keys"
    __table_args__ = (Index("one_key", "project_id", "key", unique=True),)

    entry: int = Field(primary_key=True)
    project_id: int
    key: str
    born: int | None  # its place in the server's order when it first got there


class VersionRow(SQLModel, table=True):
    """The digests that an edited or withdrawn entry has had, by which an old copy of it is known."""

    __tablename__ = "team_versions"

    project_id: int = Field(primary_key=True)
    digest: int = Field(primary_key=True)
    key: str


class LostRow(SQLModel, table=True):
    __tablename__ = "team_lost"

    entry: int = Field(primary_key=True)
    digest: int = Field(primary_key=True)
    hash: str
    title: str
    content: str
    author: str
    reason: str
    at: str


class WaitingLinkRow(SQLModel, table=True):
    """A pulled link, until both of its entries are here."""

    __tablename__ = "team_links"

    project_id: int = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    source: str = Field(primary_key=True)
    target: str = Field(primary_key=True)
    made_by: str
    at: str

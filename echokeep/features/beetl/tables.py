"""Tables of beetl's sessions, their hashes and their mirrors."""

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class BeetlSessionRow(SQLModel, table=True):
    """A session file as it was last read. A file that has gone bad keeps what it last said."""

    __tablename__ = "beetl_sessions"
    __table_args__ = (Index("beetl_sessions_by_id", "project_id", "session_id"),)

    project_id: int = Field(primary_key=True)
    checkout: str = Field(primary_key=True)  # a linked worktree's path; empty for the main checkout
    file: str = Field(primary_key=True)  # below the checkout
    sha256: str
    readable: bool
    session_id: str | None
    finished: bool
    redactions: str  # JSON: when each redaction event is dated
    summary: str | None  # JSON, as it is mirrored
    cause_hash: str | None  # the content hash of the entry made from its root cause


class BeetlSealRow(SQLModel, table=True):
    """The hash that a finished session must keep."""

    __tablename__ = "beetl_seals"
    __table_args__ = (Index("beetl_seals_by_file", "project_id", "checkout", "file"),)

    project_id: int = Field(primary_key=True)
    session_id: str = Field(primary_key=True)
    checkout: str = Field(primary_key=True)
    sha256: str | None  # None once a person has let it go; the row stays so that the registry cannot bring it back
    taken_at: str
    file: str | None  # this and `redactions` are unknown for a hash from the registry, until its file is read
    redactions: str | None
    provisional: bool  # taken while the registry, which may hold an older hash, could not be read


class BeetlMirrorRow(SQLModel, table=True):
    """How a project stands in `~/.beetl`."""

    __tablename__ = "beetl_mirrors"

    project_id: int = Field(primary_key=True)
    purged: bool
    slug: str | None
    error: str | None
    # As the last sync left them, which tells another program's write from our own.
    entry_digest: str | None
    mirror_stamp: str | None

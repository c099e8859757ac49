"""Tables of entries and of what happened to them. The FTS5 table `keywords` exists only in the migration."""

from typing import Any

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel


def _default(sql: str) -> Any:
    return Field(sa_column_kwargs={"server_default": text(sql)})


class EntryRow(SQLModel, table=True):
    """Everything but the text, so that sweeps read and write narrow rows."""

    __tablename__ = "entries"
    __table_args__ = (
        Index("entries_by_project", "project_id", "state", "layer", "tier"),
        Index("entries_by_topic", "project_id", "topic", sqlite_where=text("topic IS NOT NULL")),
        Index("entries_superseding", "project_id", sqlite_where=text("supersedes IS NOT NULL")),
        Index(
            "entries_to_embed",
            "layer",
            "pk",
            "project_id",
            sqlite_where=text("embedded = 0 AND state = 'active'"),
        ),
        Index(
            "entries_to_compare", "pk", sqlite_where=text("compared <= embedded AND state = 'active' AND injectable")
        ),
        Index("entries_ending", "ends", sqlite_where=text("ends IS NOT NULL")),
        {"sqlite_autoincrement": True},
    )

    pk: int | None = Field(default=None, primary_key=True)
    id: str = Field(unique=True)
    project_id: int
    hash: str = Field(index=True)  # SHA-256 of the body
    identity: int = Field(index=True)  # of title, date and source
    digest: int  # of everything the author wrote
    kind: str
    tier: str
    role: str
    date: str
    origin: str
    category: str
    domain: str | None
    confidence: float
    author: str | None
    topic: str | None
    supersedes: str | None
    layer: str
    last_path: str | None  # where a missing entry was last seen
    state: str = _default("'active'")
    shelved: bool = _default("0")  # found only in an archive folder
    verified_by: str | None
    verified_at: str | None
    stale: str | None  # why the code that it cites no longer fits
    decay_score: float = _default("1")
    access_count: int = _default("0")
    injected_count: int = _default("0")
    last_access: str | None
    last_search: str | None
    longest_idle: int = _default("0")
    embedded: bool = _default("0")
    shareable: bool = _default("0")  # these two follow `kind`
    injectable: bool = _default("0")
    compared: int = _default("0")  # with its neighbours: 0 not yet, 1 by words, 2 by meaning too
    ends: str | None  # the last day on which its text holds
    title_key: str = _default("''")  # see `TextKey`


class TextRow(SQLModel, table=True):
    __tablename__ = "texts"

    pk: int = Field(primary_key=True)
    title: str
    content: str
    evidence: str
    source: str
    tags: str  # one on each line


class PlacementRow(SQLModel, table=True):
    """Where an entry stands. An entry with no placement is missing."""

    __tablename__ = "placements"
    __table_args__ = (Index("placements_by_place", "place", "line"), {"sqlite_with_rowid": False})

    entry: int = Field(primary_key=True)
    place: int = Field(primary_key=True)
    line: int
    digest: int  # of the entry as this place has it; another checkout may differ
    absent: bool  # not found by the last read, which may have caught a write halfway


class PlaceRow(SQLModel, table=True):
    """A file, or a named origin such as `team:NAME`, that holds entries."""

    __tablename__ = "places"
    __table_args__ = (Index("one_place", "path", "project_id", unique=True),)

    id: int | None = Field(default=None, primary_key=True)
    project_id: int
    path: str
    rank: int  # see `Rank`
    kind: str = _default("''")  # of its source


class VerdictRow(SQLModel, table=True):
    __tablename__ = "verdicts"

    project_id: int = Field(primary_key=True)
    hash: str = Field(primary_key=True)
    kind: str
    identity: int  # `verified` also needs the title, date and source that the person saw
    person: str
    at: str
    reason: str | None
    title_key: str | None  # if it holds under one title alone


class TombstoneRow(SQLModel, table=True):
    """A forgotten text, which no project indexes again: the hash of its body, or `TextKey.titled`."""

    __tablename__ = "tombstones"

    hash: str = Field(primary_key=True)


class VerifyRequestRow(SQLModel, table=True):
    __tablename__ = "verify_requests"

    entry: int = Field(primary_key=True)
    reason: str
    at: str


class LinkRow(SQLModel, table=True):
    __tablename__ = "links"

    source: int = Field(primary_key=True)
    target: int = Field(primary_key=True, index=True)
    kind: str = Field(primary_key=True)
    made_by: str
    at: str


class AuditRow(SQLModel, table=True):
    __tablename__ = "audit"

    id: int | None = Field(default=None, primary_key=True)
    at: str
    project_id: int
    subject: str = Field(index=True)  # an entry's id, or the name of whatever else was changed
    action: str
    old: str | None
    new: str | None
    actor: str
    note: str | None


class SearchDayRow(SQLModel, table=True):
    __tablename__ = "search_days"

    project_id: int = Field(primary_key=True)
    day: str = Field(primary_key=True)


class VectorRow(SQLModel, table=True):
    """One passage of an entry, as int8. Ids only grow, so a reader can follow the table."""

    __tablename__ = "vectors"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    entry: int = Field(index=True)
    project_id: int
    vector: bytes


class EntryChangeRow(SQLModel, table=True):
    """An entry whose text or state changed, noted by a trigger. Ids only grow, so a reader can follow the table."""

    __tablename__ = "entry_changes"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    entry: int = Field(unique=True)


class SessionRow(SQLModel, table=True):
    """What an agent's session has been shown (`entry`) and has edited (`file`)."""

    __tablename__ = "session_items"

    session: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    value: str = Field(primary_key=True)
    at: str = Field(index=True)

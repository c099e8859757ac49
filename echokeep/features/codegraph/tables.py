"""Tables of the code graph and of what entries cite. Triggers in the migration fill `untied` and clear the rest."""

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class CrawlRow(SQLModel, table=True):
    __tablename__ = "crawls"

    project_id: int = Field(primary_key=True)
    auto: bool
    commit_id: str | None
    at: str | None  # None until the first crawl has finished
    uncommitted: int
    layout: str | None  # a digest of what the stored imports were resolved against
    map: str  # JSON: the version and items of each entry of the project map


class CodeFileRow(SQLModel, table=True):
    __tablename__ = "code_files"
    __table_args__ = (
        Index("one_code_file", "project_id", "path", unique=True),
        Index("code_files_by_unit", "project_id", "unit"),
    )

    id: int | None = Field(default=None, primary_key=True)
    project_id: int
    path: str
    unit: str  # what an import names: the path, or in Go the folder
    stamp: str
    blobs: str
    skipped: str | None
    runnable: bool


class CodeSymbolRow(SQLModel, table=True):
    __tablename__ = "code_symbols"

    id: int | None = Field(default=None, primary_key=True)
    file: int = Field(index=True)
    name: str
    kind: str
    line: int
    end_line: int
    signature: str
    doc: str
    bases: str
    short: str = Field(index=True)  # the last part of the name
    words: str  # of its file's name, its own and its doc, in lower case, each between spaces


class CodeImportRow(SQLModel, table=True):
    __tablename__ = "code_imports"

    id: int | None = Field(default=None, primary_key=True)
    file: int = Field(index=True)
    line: int
    module: str
    name: str
    alias: str
    implicit: bool
    target: str | None = Field(index=True)
    member: str


class CodeCallRow(SQLModel, table=True):
    """A call is resolved when it is asked about, so a change in one file never touches another's rows."""

    __tablename__ = "code_calls"

    id: int | None = Field(default=None, primary_key=True)
    file: int = Field(index=True)
    line: int
    caller: str
    name: str = Field(index=True)
    chain: str


class CitationRow(SQLModel, table=True):
    """See `echokeep.features.codegraph.sql.cited.Tie`."""

    __tablename__ = "citations"
    __table_args__ = (Index("citations_by_path", "project_id", "path"),)

    entry: int = Field(primary_key=True)
    cited: str = Field(primary_key=True)
    project_id: int
    kind: str
    path: str
    symbol: str
    fingerprint: bytes
    blob: str | None
    draft: str | None
    problem: str | None
    reason: str | None
    body: str


class UntiedRow(SQLModel, table=True):
    """An entry whose text has not been searched for citations yet."""

    __tablename__ = "untied"

    entry: int = Field(primary_key=True)
    project_id: int = Field(index=True)


class CitationCheckRow(SQLModel, table=True):
    """The commit that a project's citations were last followed to."""

    __tablename__ = "citation_checks"

    project_id: int = Field(primary_key=True)
    commit_id: str | None
    stamp: str

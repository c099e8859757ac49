"""The lines of an export, and reading them back. docs/backups.md describes the format."""

import codecs
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from echokeep.api.entries import Layer, LinkKind, Origin, Tier, VerdictKind
from echokeep.base.errors import BadFile
from echokeep.model.propose import clean

FORMAT = 1


def _moment(text: str) -> str:
    """In UTC, since the store compares times as text."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not 1 < moment.year < 9999:
        raise ValueError("write a time with its zone, such as 2026-03-11T09:00:00+00:00")
    return text if text.endswith("+00:00") and text[10] == "T" else moment.astimezone(UTC).isoformat()


Day = Annotated[str, AfterValidator(lambda text: date.fromisoformat(text).isoformat())]
Moment = Annotated[str, AfterValidator(_moment)]
Clean = Annotated[str, AfterValidator(lambda text: clean(text))]
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
# A 64-bit number, in hexadecimal because many JSON tools would round it.
Identity = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Counter = Annotated[int, Field(ge=0, lt=2**53)]
Folder = Annotated[str, Field(pattern=r"^/[^\x00]*$")]


def identity_text(number: int) -> str:
    return number.to_bytes(8, signed=True).hex()


def identity_number(text: str) -> int:
    return int.from_bytes(bytes.fromhex(text), signed=True)


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Start(_Line):
    type: Literal["echokeep"]
    format: int
    version: str
    exported_at: str


class End(_Line):
    type: Literal["end"]


class Forgotten(_Line):
    type: Literal["forgotten"]
    hash: Hash


class ProjectLine(_Line):
    type: Literal["project"]
    path: Folder
    hooks: bool
    removed: bool


class Scoped(_Line):
    project: Folder | None  # None for the global scope


class Placement(_Line):
    path: Clean
    rank: Annotated[int, Field(ge=0, le=3)]
    line: Counter


class EntryLine(Scoped):
    """Its text is cleaned by `propose`, which also tags what it did."""

    type: Literal["entry"]
    id: Id
    hash: Hash
    identity: Identity
    kind: Clean
    title: str
    content: str
    evidence: str
    source: str
    tags: list[str]
    tier: Tier
    layer: Layer
    role: str
    date: Day
    origin: Origin
    category: str
    domain: str | None
    confidence: Annotated[float, Field(ge=0, le=1)]
    author: str | None
    supersedes: str | None
    access_count: Counter
    injected_count: Counter
    longest_idle: Counter
    last_access: Day | None
    last_search: Day | None
    places: list[Placement]


class VerdictLine(Scoped):
    type: Literal["verdict"]
    hash: Hash
    kind: VerdictKind
    identity: Identity
    person: Clean
    at: Moment
    reason: Clean | None


class LinkLine(_Line):
    type: Literal["link"]
    source: Id
    target: Id
    kind: LinkKind
    made_by: Clean
    at: Moment


class EventLine(Scoped):
    type: Literal["event"]
    at: Moment
    subject: Clean
    action: Clean
    old: Clean | None
    new: Clean | None
    actor: Clean
    note: Clean | None


class RowLine(Scoped):
    """A row of a table that is exported as `Rows`."""

    type: Literal["row"]
    table: str
    values: dict[str, Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True)] | float | str | None]


Line = Start | End | Forgotten | ProjectLine | EntryLine | VerdictLine | LinkLine | EventLine | RowLine
_LINE: TypeAdapter[Line] = TypeAdapter(Annotated[Line, Field(discriminator="type")])


def invalid(path: Path, problem: str, *, fix: str = "Correct the file, or export again.") -> BadFile:
    return BadFile("EXPORT_INVALID", problem, fix=fix, path=path)


def read(path: Path, *, line_bytes: int) -> Iterator[tuple[int, Line]]:
    """Each line with its number, one at a time, so that a file of any size fits."""
    if not path.is_file():
        raise invalid(path, "there is no such file", fix="Name a file that `echokeep export` wrote.")
    with path.open("rb") as file:
        for number, raw in enumerate(iter(lambda: file.readline(line_bytes + 1), b""), 1):
            if len(raw) > line_bytes:
                raise invalid(path, f"line {number} is longer than {line_bytes:,} bytes (`limits.file_bytes`)")
            if b"\0" in raw:
                raise invalid(path, f"line {number} holds NUL bytes: the file is binary or UTF-16")
            if text := raw.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    yield number, _LINE.validate_json(text)
                except ValidationError as error:
                    # Not the input itself, which may hold a secret.
                    detail = error.errors(include_input=False)[0]
                    key = ".".join(map(str, detail["loc"][1:]))
                    raise invalid(path, clean(f"line {number}: {key and f'`{key}`: '}{detail['msg']}")) from None

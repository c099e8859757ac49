"""What the server holds: one record for each entry, verdict and link. Teammates write them, so they are checked."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from echokeep.api.entries import LinkKind, Origin, Tier, VerdictKind
from echokeep.model.entries import Draft, Proposal
from echokeep.model.propose import propose
from echokeep.model.text_keys import TextKey, title_key

RecordKind = Literal["entry", "verdict", "link"]
Int64 = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Timestamp = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:.+Z-]{5,32}$")]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Version(_Model):
    """One text of an entry."""

    digest: Int64
    hash: str
    editor: str
    title: str
    content: str
    role: str
    tier: Tier
    date: Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]
    dated: bool = True  # False if `date` is only the day on which it was first seen
    source: str = ""
    origin: Origin = "agent"
    category: str = "general"
    domain: str | None = None
    tags: tuple[str, ...] = ()
    confidence: Annotated[float, Field(ge=0, le=1)]
    evidence: str = ""
    supersedes: str | None = None
    author: str | None = None

    @property
    def key(self) -> TextKey:
        return TextKey(self.hash, title_key(self.title))

    def proposal(self, *, entry_bytes: int) -> Proposal:
        """With the digest and identity that the same entry gets when it is read from a file."""
        draft = Draft(
            self.title, self.content, self.role, self.tier, self.date if self.dated else None, self.source,
            self.origin, self.category, self.domain, self.tags, self.confidence, self.evidence, self.supersedes,
            self.author or self.editor,
        )  # fmt: skip
        proposal = propose(draft, entry_bytes=entry_bytes)
        return proposal if self.dated else proposal._replace(draft=replace(proposal.draft, date=self.date))


class Lost(_Model):
    digest: Int64
    hash: str
    title: str
    content: str
    editor: str
    reason: str
    at: Timestamp


class Record(_Model):
    writer: str  # the copy of the project that wrote the current value
    stamps: dict[str, int] = Field(default_factory=dict)  # each writer's last change, so that none applies twice


class EntryRecord(Record):
    text: Version | None  # None once it is withdrawn
    branch: str = ""  # a hash, which only its writer can compare
    earlier: tuple[Int64, ...] = ()  # digests of every other version, without their text
    barred: tuple[Int64, ...] = ()  # those that hold private text
    lost: tuple[Lost, ...] = ()


class Judgement(_Model):
    kind: VerdictKind
    identity: Int64
    person: str
    at: Timestamp
    reason: str | None = None
    title_key: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")] | None = None  # if it holds under one title alone


class VerdictRecord(Record):
    verdict: Judgement | None  # None once it is undone


class LinkRecord(Record):
    kind: LinkKind
    source: str
    target: str
    present: bool
    made_by: str
    at: Timestamp


AnyRecord = EntryRecord | VerdictRecord | LinkRecord
MODELS: dict[RecordKind, type[AnyRecord]] = {"entry": EntryRecord, "verdict": VerdictRecord, "link": LinkRecord}


class Row(NamedTuple):
    """A record in the server's order."""

    kind: RecordKind
    key: str
    seq: int
    born: int
    record: AnyRecord | None  # None if it cannot be understood

"""The code graph, `ask`, and entries whose code has changed."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Annotated, Literal

from echokeep.api.entries import Entry
from echokeep.api.fields import Checked, Count, between
from echokeep.api.messages import Request


def _worded(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text.encode(errors="replace").decode().strip()


def _short(name: str) -> str:
    if len(name) > 4096:
        raise ValueError("give at most 4096 characters")
    return name


Text = Annotated[str, Checked(_worded)]
Name = Annotated[Text, Checked(_short)]
Source = Literal["memory", "bug", "code"]


@dataclass(frozen=True)
class Passage:
    source: Source
    ref: str  # an entry's id, or file:line
    title: str
    text: str
    warnings: list[str]
    place: str | None = None  # file:line of a rule or a decision record

    def __str__(self) -> str:
        head = f"[{self.ref}] {self.title}" + (f" ({self.place})" if self.place else "")
        return "\n".join([head, *(f"! {warning}" for warning in self.warnings), self.text])


@dataclass
class Answer:
    answer: str
    passages: list[Passage]
    tokens: int
    left_out: int  # relevant passages that the budget had no room for


@dataclass
class Crawled:
    commit: str | None
    uncommitted: int  # files in the graph that differ from the commit
    files: int
    parsed: int
    removed: int
    skipped: dict[str, int]
    map_updated: list[str]
    auto: bool
    dry_run: bool


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    path: str
    line: int
    end_line: int
    signature: str
    doc: str


@dataclass(frozen=True)
class CallSite:
    path: str
    line: int
    caller: str | None  # None at a file's top level


@dataclass(frozen=True)
class Dependency:
    path: str
    line: int  # of the import


@dataclass(frozen=True)
class Affected:
    path: str
    line: int | None
    symbol: str | None
    depth: int
    via: Literal["call", "import", "package"]


class Crawl(Request[Crawled], operation="crawl"):
    project: str
    auto: bool | None = None
    dry_run: bool = False


@dataclass(kw_only=True)
class CodeVersion:
    """Which code an answer is about."""

    commit: str | None
    uncommitted: int
    notices: list[str]

    def note_cut(self, limit: int, **lists: Sized) -> None:
        cut = {name: len(items) for name, items in lists.items() if len(items) > limit}
        self.notices += [f"Only {limit} of {count} {name} are listed; raise the limit." for name, count in cut.items()]


@dataclass
class Symbols(CodeVersion):
    symbols: list[Definition]


class FindSymbols(Request[Symbols], operation="code.find"):
    project: str
    name: Name
    limit: Count = 50


@dataclass
class Callers(CodeVersion):
    symbol: Definition
    callers: list[CallSite]
    unresolved: list[CallSite]  # calls of the same name whose target only running the code would tell


class ListCallers(Request[Callers], operation="code.callers"):
    project: str
    symbol: Name
    limit: Count = 50


@dataclass
class Dependencies(CodeVersion):
    path: str
    imports: list[Dependency]
    external: list[str]
    imported_by: list[Dependency]


class ListDependencies(Request[Dependencies], operation="code.deps"):
    project: str
    path: Name
    limit: Count = 50


@dataclass
class Citer:
    id: str
    title: str
    warnings: list[str]


@dataclass
class Impact(CodeVersion):
    path: str
    symbol: str | None
    affected: list[Affected]
    tests: list[str]
    entries: list[Citer]


class ShowImpact(Request[Impact], operation="code.impact"):
    project: str
    target: Name
    depth: Count = 3
    limit: Count = 50


@dataclass
class Answered(Answer, CodeVersion):
    pass


class Ask(Request[Answered], operation="ask"):
    project: str
    question: Text
    tokens: Annotated[int, between(100, 10**6)] | None = None
    context_files: tuple[str, ...] = ()


@dataclass
class Stale:
    entries: list[Entry]
    notices: list[str]


class ListStale(Request[Stale], operation="stale.list"):
    project: str


class ConfirmStale(Request[Entry], operation="stale.confirm"):
    project: str
    id: str
    actor: str

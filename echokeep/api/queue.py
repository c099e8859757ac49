"""The observation queue."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from echokeep.api.messages import Request

ObservationState = Literal["pending", "claimed", "confirmed", "dead"]


class Hint(NamedTuple):
    """Look at this path."""

    kind: str
    path: str
    project_id: int


@dataclass(frozen=True)
class Observation:
    id: int
    kind: str
    path: str
    project_id: int
    settled: bool  # a second look, asked for by the first after a pause
    state: ObservationState
    attempts: int
    not_before: float
    error: str | None

    @property
    def hint(self) -> Hint:
        return Hint(self.kind, self.path, self.project_id)


@dataclass
class Queue:
    observations: list[Observation]
    queue: dict[str, int]


class ListQueue(Request[Queue], operation="queue.list"):
    confirmed: bool = False


@dataclass
class Retried:
    retried: int
    queue: dict[str, int]


class Retry(Request[Retried], operation="queue.retry"):
    ids: tuple[int, ...] = ()

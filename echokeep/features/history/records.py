"""What the clients' readers yield. None of it is redacted yet."""

from dataclasses import dataclass
from typing import NamedTuple

from echokeep.api.history import EventKind, Outcome


class Setting(NamedTuple):
    """Where and when a record was made."""

    session: str = ""  # a subagent's records carry its parent's
    folder: str = ""  # in which the session began
    branch: str = ""
    at: str = ""
    subagent: bool = False


@dataclass(slots=True)
class Said:
    id: str
    text: str
    by_person: bool


@dataclass(slots=True)
class Called:
    id: str
    kind: EventKind
    subjects: list[str]  # the command, or the paths


@dataclass(slots=True)
class Ended:
    id: str  # of the call
    outcome: Outcome
    output: str = ""  # unless it passed


Record = Said | Called | Ended

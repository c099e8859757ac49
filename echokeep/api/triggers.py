"""An entry's stated triggers, and making them a guard."""

from dataclasses import dataclass
from typing import Literal

from echokeep.api.messages import Request
from echokeep.api.verdicts import ConfirmedBy, Requested

GuardMode = Literal["once", "always"]


@dataclass
class Guard:
    id: str
    title: str
    mode: GuardMode
    triggers: list[str]
    suspended: str | None  # why it stops nothing for now
    made_by: str
    made_at: str


@dataclass
class ListedTrigger:
    trigger: str
    origin: Literal["text", "added", "derived"]
    made_by: str | None = None
    quiet: bool = False
    guarded: bool = False


@dataclass
class Triggers:
    id: str
    title: str
    content: str
    version: str  # of the text and its stated triggers; see `SetGuard.version`
    triggers: list[ListedTrigger]
    guard: Guard | None


class ChangeTriggers(Request[Triggers], operation="triggers"):
    """With nothing to change, it lists them."""

    project: str
    id: str
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    restore: tuple[str, ...] = ()  # derived ones that went quiet
    by_person: bool = False


class SetGuard(Request[Triggers], operation="guards.set"):
    project: str
    id: str
    mode: GuardMode | Literal["off"]
    confirmed_by: ConfirmedBy
    version: str | None = None  # what the person was shown; refused if the entry has changed since


class RequestGuard(Request[Requested], operation="guards.request"):
    project: str
    id: str
    mode: GuardMode = "once"
    reason: str = ""


@dataclass
class Guards:
    guards: list[Guard]


class ListGuards(Request[Guards], operation="guards.list"):
    project: str

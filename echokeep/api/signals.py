"""Signals between conversations."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from echokeep.api.fields import ANY_CASE, Checked
from echokeep.api.messages import Request

SignalType = Literal["ESCALATE", "BLOCK", "COLLISION", "DISCOVERY"]
Priority = Literal["low", "normal", "high", "urgent"]
AnyCaseType = Annotated[SignalType, Checked(lambda value: str(value).upper(), first=True)]
AnyCasePriority = Annotated[Priority, ANY_CASE]

# Not a dataclass: the keys are those of the file, and `from` is no Python name.
SignalFields = TypedDict(
    "SignalFields",
    {
        "id": str,
        "path": str,
        "date": str,
        "to": str,
        "type": str,
        "priority": str,
        "status": str,
        "subject": str,
        "body": str,
        "from": str,
    },
)


@dataclass
class Signals:
    signals: list[SignalFields]


class SendSignal(Request[Signals], operation="signal.send"):
    project: str
    type: AnyCaseType
    subject: str
    to: str = "all"
    sender: str | None = None
    body: str = ""
    priority: AnyCasePriority = "normal"


class ListSignals(Request[Signals], operation="signal.list"):
    project: str
    to: str | None = None
    closed: bool = False


class AcknowledgeSignal(Request[Signals], operation="signal.ack"):
    project: str
    id: str
    by: str | None = None

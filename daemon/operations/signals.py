"""Signals between conversations."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations.levelsets import speaker
from echokeep.features.levelsets import layout, signals
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.signals import Priority, Signal, SignalType
from echokeep.memory import projects
from echokeep.store.projects import Project

AnyCaseType = Annotated[SignalType, BeforeValidator(lambda value: str(value).upper())]
AnyCasePriority = Annotated[Priority, BeforeValidator(lambda value: str(value).lower())]


@dataclass
class Signals:
    # Not dataclasses: the keys are those of the file, and `from` is no Python name.
    signals: list[dict[str, object]]


def _reply(found: list[Signal]) -> Signals:
    keys = ("id", "path", "date", "to", "type", "priority", "status", "subject", "body")
    return Signals([{key: getattr(signal, key) for key in keys} | {"from": signal.sender} for signal in found])


def _indexed(app: App, project: Project, path: Path) -> Signals:
    app.index_now(layout.SIGNAL, path, project.id)
    return _reply(list(filter(None, [signals.read_signal(app, project, path)])))


@operation("signal.send", catch_up=False)
def send(
    app: App,
    *,
    project: str,
    type: AnyCaseType,
    subject: str,
    to: str = "all",
    sender: str | None = None,
    body: str = "",
    priority: AnyCasePriority = "normal",
) -> Signals:
    found = projects.ensure(app, project)
    sender = speaker(found, sender)
    path = signals.send(app, found, kind=type, sender=sender, to=to, subject=subject, body=body, priority=priority)
    return _indexed(app, found, path)


@operation("signal.list", catch_up=False)
def list_signals(app: App, *, project: str, to: str | None = None, closed: bool = False) -> Signals:
    found = projects.require(app, project)
    with app.store.read() as db:
        names = signals.names_of([to] if to else [], levelsets.newest_reports(db, found.id))
    wanted = [signal for signal in signals.all_signals(app, found) if closed or signal.is_open]
    return _reply([signal for signal in wanted if not to or signals.is_addressed(signal.to, names)])


@operation("signal.ack", catch_up=False)
def acknowledge(app: App, *, project: str, id: str, by: str | None = None) -> Signals:
    found = projects.ensure(app, project)
    signal = signals.find(app, found, id)
    if signal.is_open:
        signals.acknowledge(app, signal, speaker(found, by))
    return _indexed(app, found, signal.path)

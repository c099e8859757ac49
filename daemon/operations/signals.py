"""Signals between conversations."""

from pathlib import Path

from daemon.app import App
from daemon.dispatch import operation
from daemon.operations.levelsets import speaker
from echokeep.api.signals import AcknowledgeSignal, ListSignals, SendSignal, SignalFields, Signals
from echokeep.features.levelsets import layout, signals
from echokeep.features.levelsets import sql as levelsets
from echokeep.features.levelsets.signals import Signal
from echokeep.memory import projects
from echokeep.store.projects import Project


def _fields(signal: Signal) -> SignalFields:
    return {
        "id": signal.id,
        "path": str(signal.path),
        "date": signal.date,
        "to": signal.to,
        "type": signal.type,
        "priority": signal.priority,
        "status": signal.status,
        "subject": signal.subject,
        "body": signal.body,
        "from": signal.sender,
    }


def _reply(found: list[Signal]) -> Signals:
    return Signals(list(map(_fields, found)))


def _indexed(app: App, project: Project, path: Path) -> Signals:
    app.index_now(layout.SIGNAL, path, project.id)
    return _reply(list(filter(None, [signals.read_signal(app, project, path)])))


@operation(catch_up=False)
def send(app: App, request: SendSignal) -> Signals:
    found = projects.ensure(app, request.project)
    sender = speaker(found, request.sender)
    path = signals.send(
        app,
        found,
        kind=request.type,
        sender=sender,
        to=request.to,
        subject=request.subject,
        body=request.body,
        priority=request.priority,
    )
    return _indexed(app, found, path)


@operation(catch_up=False)
def list_signals(app: App, request: ListSignals) -> Signals:
    found = projects.require(app, request.project)
    with app.store.read() as db:
        names = signals.names_of([request.to] if request.to else [], levelsets.newest_reports(db, found.id))
    wanted = [signal for signal in signals.all_signals(app, found) if request.closed or signal.is_open]
    return _reply([signal for signal in wanted if not request.to or signals.is_addressed(signal.to, names)])


@operation(catch_up=False)
def acknowledge(app: App, request: AcknowledgeSignal) -> Signals:
    found = projects.ensure(app, request.project)
    signal = signals.find(app, found, request.id)
    if signal.is_open:
        signals.acknowledge(app, signal, speaker(found, request.by))
    return _indexed(app, found, signal.path)

"""logs."""

import json
import re
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from daemon.cli.frame import OPERATE, OnlyProject, command, where
from daemon.cli.output import emit, note, printable
from daemon.log_reader import Event, LogReader, Wanted
from echokeep.base.checkouts import enclosing_root, main_checkout
from echokeep.base.home import Home

app = typer.Typer()

_POLL_SECONDS = 0.2
_COLOURS = {"debug": "2", "warning": "33", "error": "31"}


def _field(value: object) -> str:
    bare = isinstance(value, str) and value.isprintable() and value and " " not in value
    return str(value) if bare else json.dumps(value, ensure_ascii=False)


def _print_event(event: Event) -> None:
    apart = ("timestamp", "level", "event", "exception")
    fields = (f"{key}={_field(value)}" for key, value in event.items() if key not in apart and value is not None)
    stamp = re.sub(r"\.\d+", "", event["timestamp"])
    line = printable(" ".join((f"{stamp:<20} {event['level']:<7} {event['event']}", *fields)))
    colour = _COLOURS.get(event["level"]) if sys.stdout.isatty() else None
    print(f"\033[{colour}m{line}\033[0m" if colour else line)
    if event.get("exception"):
        print(printable(event["exception"]))


def _print_events(events: list[Event], log: Path) -> None:
    for event in events:
        _print_event(event)
    if not events:
        note(f"No such events in {log}.")


def _project_around(path: str) -> Path:
    """A folder that is gone is taken as it is written, since its events are still of interest."""
    folder = Path(where(path)).resolve()
    return main_checkout((enclosing_root(folder) if folder.is_dir() else None) or folder)


@command(app, "logs", OPERATE)
def logs(
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on until Ctrl-C; with --json, a line for each event.")
    ] = False,
    lines: Annotated[int, typer.Option("--lines", "-n", min=0, max=10**9, help="How many events to start with.")] = 100,
    level: Annotated[
        Literal["debug", "info", "warning", "error"],
        typer.Option(case_sensitive=False, help="Only this level and graver ones."),
    ] = "debug",
    event: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this event: `job.failed`, `job` or `*.failed`. Can be repeated."),
    ] = None,
    project: OnlyProject = None,
) -> None:
    """Show the newest events of the log, oldest first."""
    log = Home.from_environment().log
    wanted = Wanted(level, tuple(name.lower() for name in event or ()), _project_around(project) if project else None)
    with closing(LogReader(log, following=follow)) as reader:
        events = reader.latest(wanted, lines)
        if not follow:
            emit({"path": str(log), "events": events}, lambda _: _print_events(events, log))
            return
        while True:
            for logged in events:
                emit(logged, _print_event)
            sys.stdout.flush()
            time.sleep(_POLL_SECONDS)
            events = list(reader.news(wanted))

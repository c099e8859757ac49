"""Printing: one JSON object, or text for people. Rich is loaded only when a table or a bar is drawn."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from daemon.protocol import Progress
from echokeep.api.messages import as_json
from echokeep.base.errors import EchokeepError

if TYPE_CHECKING:
    from rich.console import Console

Reply = TypeVar("Reply")
mode = SimpleNamespace(json=False)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_BAR_AFTER_SECONDS = 0.3


def printable(text: object) -> str:
    """Text from a file must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", "" if text is None else str(text))


def emit(reply: Reply, for_people: Callable[[Reply], object] | str) -> None:
    """Print the reply as JSON, or else a line or whatever `for_people` prints."""
    if mode.json:
        print(json.dumps(as_json(reply)))
    elif isinstance(for_people, str):
        say(for_people)
    else:
        for_people(reply)


def say(text: object = "", *, bold: bool = False) -> None:
    line = printable(text)
    print(f"\033[1m{line}\033[0m" if bold and sys.stdout.isatty() else line)


def note(text: object) -> None:
    """A remark or a warning, which stays out of what a pipe receives."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def fail(error: EchokeepError) -> None:
    if mode.json:
        print(json.dumps({"error": error.as_json()}))
    complain(error.as_json())


def complain(problem: dict[str, Any], *, about: str | None = None, label: str = "Error") -> None:
    """Every error and warning has this shape. `about` stands in for a path that it lacks."""
    subject = problem["path"] or about
    note(f"{label}: {f'{subject}: ' if subject else ''}{problem['message']} [{problem['code']}]\n{problem['fix']}")


def console() -> "Console":
    from rich.console import Console

    # In a pipe nothing is wrapped, so that each row stays one line.
    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 10_000)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "Nothing to show.") -> None:
    from rich.table import Column, Table

    # An id must survive being copied; other columns may wrap.
    columns = (Column(name, overflow="fold", no_wrap=name.lower() in ("id", "date")) for name in headings)
    drawn = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        drawn.add_row(*map(printable, row))
    if drawn.row_count:
        console().print(drawn)
    else:
        say(empty)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on stderr that appears once work has taken a moment. None when nobody is watching."""
    if mode.json or not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    bars: list[Any] = []

    def report(label: str, done: int, total: int) -> None:
        if not bars and (label == "Indexing" or time.monotonic() - started > _BAR_AFTER_SECONDS):
            from rich.console import Console
            from rich.progress import Progress as Bar

            bars.append(stack.enter_context(Bar(console=Console(stderr=True), transient=True)))
            bars[0].add_task(label)
        for bar in bars:
            bar.update(bar.task_ids[0], description=label, completed=done, total=total)

    with ExitStack() as stack:
        yield report

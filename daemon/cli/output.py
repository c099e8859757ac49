"""Printing: one JSON object, or text for people. Rich is loaded only when a table or a bar is drawn."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any, TypeVar

from daemon.progress import now_and_then
from daemon.protocol import Progress
from echokeep.api.messages import as_json
from echokeep.base.errors import EchokeepError

Reply = TypeVar("Reply")
mode = SimpleNamespace(json=False)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_BAR_AFTER_SECONDS = 0.3
# Rich takes a millisecond for each row.
_MOST_WRAPPED_ROWS = 200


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


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "Nothing to show.", paged: bool = False
) -> None:
    """With `paged`, one that is taller than the terminal goes to the user's pager."""
    cells = [list(map(printable, row)) for row in rows]
    if not cells:
        say(empty)
    elif paged and sys.stdout.isatty() and len(cells) >= os.get_terminal_size(sys.stdout.fileno()).lines - 1:
        import pydoc

        pydoc.pager(_one_line_each([headings, *cells]))
    elif sys.stdout.isatty() and len(cells) <= _MOST_WRAPPED_ROWS:
        _print_wrapped(headings, cells)
    else:
        print(_one_line_each([headings, *cells]), end="")


def _one_line_each(rows: list[Sequence[str]]) -> str:
    from rich.cells import cell_len

    rows = [[cell.replace("\n", " ").replace("\t", " ") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
    padded = ((cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)) for row in rows)
    return "".join(f"{'  '.join(row).rstrip()}\n" for row in padded)


def _print_wrapped(headings: Sequence[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    # An id must survive being copied; other columns may wrap.
    columns = (Column(name, overflow="fold", no_wrap=name.lower() in ("id", "date")) for name in headings)
    drawn = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        drawn.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(drawn)


def draws_bars() -> bool:
    return not mode.json and sys.stderr.isatty()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr that appears once work has taken a moment. In a pipe, a line now and then."""
    if mode.json:
        yield lambda *step: None
        return
    if not draws_bars():
        yield now_and_then(lambda label, done, total: note(f"{label}: {done:,} of {total:,}"))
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

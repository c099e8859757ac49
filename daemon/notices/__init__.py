"""What the session-start and prompt hooks tell an agent besides memories. Each module names its own in `NOTICES`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from daemon.app import App
from echokeep.store.projects import Project


class Occasion(NamedTuple):
    event: Literal["session-start", "user-prompt-submit"]
    project: Project
    checkout: Path
    agents: tuple[str, ...]  # the names that the asking agent goes by


class Notice(NamedTuple):
    key: str  # a session is told each key once
    text: str


# Runs on every prompt, so it must take no more than a few milliseconds.
NoticeSource = Callable[[App, Occasion], Iterable[Notice]]

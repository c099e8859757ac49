"""What happens at a hook's event besides lessons. Each module names its own in `NOTICES` and `LISTENERS`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from daemon.app import App
from echokeep.api.hooks import HookEvent
from echokeep.store.projects import Project


class Occasion(NamedTuple):
    """An event in a registered project whose hooks are on."""

    hook: HookEvent
    project: Project
    checkout: Path


class Notice(NamedTuple):
    key: str  # a context is told each key once
    text: str


# Both are called at every event, tool calls included, so they look at `hook.event` first and return quickly.
# A notice that finds no room in the answer is not counted as told.
NoticeSource = Callable[[App, Occasion], Iterable[Notice]]
Listener = Callable[[App, Occasion], None]

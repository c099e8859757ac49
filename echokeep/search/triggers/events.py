"""The moment that a hook's event stands for."""

import os
from pathlib import Path

from echokeep.api.hooks import HookEvent
from echokeep.search.triggers.moment import Moment


def _names(files: list[str], checkout: Path) -> tuple[str, ...]:
    """A file goes by the name that it was called by and, if that is a link, by its target's too."""
    names = []
    for file in files:
        folder, name = os.path.split(os.path.abspath(file))
        spellings = map(
            Path, (os.path.abspath(file), os.path.join(os.path.realpath(folder), name), os.path.realpath(file))
        )
        names += [str(path.relative_to(checkout)) for path in spellings if path.is_relative_to(checkout)]
    return tuple(dict.fromkeys(names))


def moment_of(event: HookEvent, checkout: Path) -> Moment | None:
    """None if the event is no time for a lesson. Files outside the checkout have no path in it."""
    match event.event:
        case "user-prompt-submit" if event.prompt.strip():
            return Moment("prompt", prompt=event.prompt)
        case "pre-tool-use" if event.edits:
            paths = _names([file for file, _ in event.edits], checkout)
            return Moment("edit", paths=paths, text="\n".join(text for _, text in event.edits))
        case "pre-tool-use" if event.command:
            return Moment("command", command=event.command)
        case "post-tool-use" if paths := _names(list(event.reads), checkout):
            return Moment("read", paths=paths)
        case "post-tool-use-failure" if event.error:
            return Moment("failure", command=event.command, error=event.error)
    return None

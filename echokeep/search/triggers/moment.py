"""What an agent is about to do, or has just met."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from echokeep.search.triggers.shell import Command, commands

MomentKind = Literal["prompt", "command", "edit", "read", "failure"]


@dataclass(frozen=True)
class Moment:
    kind: MomentKind
    prompt: str = ""
    command: str = ""  # the shell's line, also of a failure
    paths: tuple[str, ...] = ()  # relative to the checkout, with `/`
    text: str = ""  # what an edit writes
    error: str = ""

    @cached_property
    def commands(self) -> list[Command]:
        return commands(self.command) if self.command else []

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Its paths, and those that its command writes to by a redirection, `tee` or `sed -i`."""
        return (*self.paths, *(path.removeprefix("./") for command in self.commands for path in _written(command)))

    @cached_property
    def folded(self) -> str:
        """The text that a phrase is looked for in: in one letter case, with single spaces."""
        text = {"prompt": self.prompt, "edit": self.text, "failure": self.error}.get(self.kind, "")
        return " ".join(text.casefold().split())


def _written(command: Command) -> list[str]:
    name, *words = command.words
    operands = [word for word in words if word and not word.startswith(("-", "/dev/"))]
    if name in ("sed", "perl") and any(word.startswith(("-i", "--in-place", "-pi")) for word in words):
        return [*command.writes, *operands[1:]]
    return [*command.writes, *operands] if name in ("tee", "touch") else [*command.writes]

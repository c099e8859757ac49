"""The `[beetl]` table."""

from typing import Annotated

from pydantic import AfterValidator, Field, NonNegativeFloat

from echokeep.base.section import Section


def _inside_a_project(glob: str) -> str:
    parts = glob.split("/")
    if {"", ".", ".."} & set(parts) or parts[-1] == "**":
        raise ValueError("give a pattern of files below the project's folder, such as .beetl/sessions/**/*.json")
    return glob


class BeetlSettings(Section):
    session_glob: Annotated[str, AfterValidator(_inside_a_project)] = ".beetl/sessions/**/*.json"
    """Where a project keeps its sessions, one to a file. `**` is any depth of folders."""
    terminal_statuses: list[str] = Field(default=["resolved", "closed", "wontfix", "duplicate", "abandoned"])
    """A session with one of these statuses is finished, and must not change again."""
    sync_seconds: NonNegativeFloat = 900
    """Time between mirror syncs, which also retry a failed one. 0 means only when a file changes."""
    check_seconds: NonNegativeFloat = 3600
    """Time between terminal-hash checks, which read every session again. 0 means only when a file changes."""
    lock_seconds: NonNegativeFloat = 10
    """How long a write to `~/.beetl` waits for another process to finish its own."""


SECTIONS = {"beetl": BeetlSettings}

"""The `[decisions]` table."""

from typing import Annotated

from pydantic import AfterValidator, Field

from echokeep.base.section import Section


def _inside_a_project(glob: str) -> str:
    glob = glob.removeprefix("./")
    if {"", ".", ".."} & set(glob.split("/")):
        raise ValueError("give a pattern of files below the project's folder, such as docs/specs/**/*.md")
    return glob


class DecisionSettings(Section):
    globs: list[Annotated[str, AfterValidator(_inside_a_project)]] = Field(default=[])
    """More Markdown files to index in every project, such as `docs/specs/**/*.md`. `**` is any depth of folders."""


SECTIONS = {"decisions": DecisionSettings}

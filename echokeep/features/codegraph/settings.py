"""The `[code]` table."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from echokeep.base.section import Section


class CodeSettings(Section):
    crawl_seconds: NonNegativeFloat = 300
    """How often projects with `crawl --auto` are crawled; 0 for only on request."""
    stale_seconds: NonNegativeFloat = 120
    """How often entries are checked against new commits; 0 for only on request."""
    stale_below: Annotated[float, Field(ge=0, lt=1)] = 0.5
    """Cited code has changed substantially once no more than this share of it is left."""
    file_bytes: PositiveInt = 2**20
    """A larger source file is not parsed, and is only checked for being there."""
    parse_seconds: PositiveFloat = 20
    """The CPU time after which the parser gives up on one file."""
    history_commits: PositiveInt = 300
    """How many of the latest commits count towards hot spots."""
    map_versions: PositiveInt = 3
    """How many versions of each entry of the project map are kept, the current one included."""
    ask_tokens: Annotated[int, Field(ge=100)] = 1500
    """The budget of `ask`, at four bytes a token."""


SECTIONS = {"code": CodeSettings}

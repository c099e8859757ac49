"""What Rune's `echo_*` tools need beyond search."""

from dataclasses import dataclass
from typing import Annotated

from echokeep.api.entries import Entries, Scope
from echokeep.api.fields import Checked
from echokeep.api.messages import Request

_MOST_IDS = 200


def _few(ids: list[str]) -> list[str]:
    if len(ids) > _MOST_IDS:
        raise ValueError(f"give at most {_MOST_IDS} items, not {len(ids)}")
    return ids


Ids = Annotated[list[str], Checked(_few)]


class Access(Request[Entries], operation="access"):
    """Count a use of those of the entries that are active, and return them."""

    project: str
    ids: Ids
    scope: Scope = "project"


@dataclass
class Counts:
    total_entries: int
    by_layer: dict[str, int]  # Rune's layer is our tier
    by_role: dict[str, int]
    by_category: dict[str, int]
    archived_count: int
    last_indexed: str | None


class CountEchoes(Request[Counts], operation="echo.stats"):
    project: str
    scope: Scope


@dataclass
class Reindexed:
    entries_indexed: int
    time_ms: int
    roles: list[str]


class ReindexEchoes(Request[Reindexed], operation="echo.reindex"):
    project: str
    scope: Scope


@dataclass
class Grouped:
    group_id: str
    memberships: int
    entry_ids: list[str]


class GroupEchoes(Request[Grouped], operation="echo.group"):
    project: str
    ids: Ids
    group_id: str | None = None

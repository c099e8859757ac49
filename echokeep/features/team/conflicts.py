"""Versions of shared entries that lost a conflict."""

from collections.abc import Sequence
from dataclasses import dataclass

from echokeep.features.team.sql import team_lost
from echokeep.store.db import Db


@dataclass(frozen=True)
class LostVersion:
    id: str  # of the entry, which shows the version that won
    title: str
    content: str
    author: str
    reason: str
    at: str


def lost_versions(db: Db, project_ids: Sequence[int]) -> list[LostVersion]:
    """Oldest first."""
    return [LostVersion(*row) for row in team_lost.listed(db, project_ids)]

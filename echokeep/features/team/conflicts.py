"""Versions of shared entries that lost a conflict."""

from collections.abc import Sequence

from echokeep.api.verdicts import LostVersion
from echokeep.features.team.sql import team_lost
from echokeep.store.db import Db


def lost_versions(db: Db, project_ids: Sequence[int]) -> list[LostVersion]:
    """Oldest first."""
    return [LostVersion(*row) for row in team_lost.listed(db, project_ids)]

"""The `[team]` table."""

from echokeep.settings.section import Section


class Team(Section):
    pass

"""The `[upkeep]` table."""

from echokeep.settings.section import Section


class Upkeep(Section):
    pass

"""The `[flame]` table."""

from echokeep.settings.section import Section


class Flame(Section):
    pass

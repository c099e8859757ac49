"""The `[levelsets]` table."""

from echokeep.settings.section import Section


class Levelsets(Section):
    pass

"""The `[beetl]` table."""

from echokeep.settings.section import Section


class Beetl(Section):
    pass

"""The `[code]` table."""

from echokeep.settings.section import Section


class Code(Section):
    pass

"""The `[upkeep]` table."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat

from echokeep.base.section import Section


class Upkeep(Section):
    every_seconds: NonNegativeFloat = 24 * 3600
    """Time between runs of the `upkeep` job, which checks, backs up and tidies the store. 0 means never."""
    backups: NonNegativeInt = 7
    """How many scheduled backups are kept, each as large as the store. With 0 none is taken."""
    compact_seconds: NonNegativeFloat = 0
    """Time between scheduled runs of `compact` on every project. 0 means only when asked."""
    compact_quiet_seconds: PositiveFloat = 2
    """`compact` leaves a file alone unless nobody has written it for this long."""
    compact_lines: NonNegativeInt = 150
    """`doctor` suggests `compact` for a longer file that holds archival entries. 0 means never."""

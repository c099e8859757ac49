"""Settings of the record of deliveries."""

from pydantic import PositiveInt

from echokeep.base.section import Section


class DeliveriesSettings(Section):
    keep_days: PositiveInt = 90
    """How long the record of a delivery is kept."""
    keep_most: PositiveInt = 10_000
    """The most deliveries kept for one project; the oldest go first."""


SECTIONS = {"deliveries": DeliveriesSettings}

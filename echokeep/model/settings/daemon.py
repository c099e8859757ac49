"""Settings of the process: limits, watching, the queue, the schedule and logs."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from echokeep.base.section import Section


class Limits(Section):
    file_bytes: PositiveInt = 64 * 2**20
    """A larger file is refused with `FILE_TOO_LARGE`."""
    entry_bytes: Annotated[int, Field(ge=256)] = 64 * 2**10
    """A longer entry is indexed up to here and tagged `truncated`."""
    query_bytes: PositiveInt = 4 * 2**10
    """A longer query is refused; a longer prompt is trimmed."""
    projects: PositiveInt = 1000
    """`project add` refuses past this many."""


class Watch(Section):
    events: bool = True
    """Use file events. Turn off for network file systems, which send none; rescans then take over."""
    quiet_seconds: NonNegativeFloat = 0.02
    """A burst of events ends after this much silence."""
    burst_seconds: NonNegativeFloat = 0.2
    """A file that is written without pause is read this often."""
    settle_seconds: NonNegativeFloat = 0.25
    """An entry is missing once it is absent from two reads this far apart."""
    fallback_seconds: PositiveFloat = 2
    """Time between rescans of folders that cannot be watched."""


class Queue(Section):
    lease_seconds: PositiveFloat = 600
    """A claim that is older goes back to the queue."""
    attempts: PositiveInt = 5
    """An observation is dead-lettered after this many failures."""
    backoff_seconds: NonNegativeFloat = 1
    """The wait after the first failure; it doubles with each one."""
    revive_seconds: PositiveFloat = 3600
    """A dead letter gets another chance after this long. Also caps the backoff."""
    keep_confirmed: PositiveInt = 200
    """How many confirmed observations stay for `queue list`."""


class Schedule(Section):
    decay_seconds: NonNegativeFloat = 6 * 3600
    """Time between decay sweeps. In this table, 0 means never."""
    graduation_seconds: NonNegativeFloat = 3600
    """Time between graduation sweeps."""
    rescan_seconds: NonNegativeFloat = 1200
    """Time between rescans, which find what events missed."""
    recovery_seconds: NonNegativeFloat = 300
    """Time between looks for stale claims."""
    doctor_seconds: NonNegativeFloat = 900
    """Time between doctor runs."""
    consolidate_seconds: NonNegativeFloat = 3600
    """Time between looks for what has expired. New entries are compared with their neighbours within seconds."""


class Logs(Section):
    level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda level: str(level).lower())
    ] = "info"
    """`debug`, `info`, `warning` or `error`."""
    file_bytes: PositiveInt = 10 * 2**20
    """The log file is rotated at this size."""
    files: PositiveInt = 5
    """How many rotated files are kept."""

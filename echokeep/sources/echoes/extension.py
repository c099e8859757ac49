"""Rune's echoes, and the entries that echokeep saves in their format."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.echoes import late_writes
from echokeep.sources.echoes.indexing import KIND, PERSONAL, parse_version, read, read_ahead, watch, watch_personal

EXTENSION = Extension(
    sources=[
        Source(
            KIND,
            watch,
            read,
            shareable=True,
            injectable=True,
            keeping=parse_version,
            independent=True,
            read_ahead=read_ahead,
        ),
        Source(PERSONAL, watch_personal, read, injectable=True, keeping=parse_version, independent=True),
    ],
    other_copies=[late_writes.displaced_holding],
)

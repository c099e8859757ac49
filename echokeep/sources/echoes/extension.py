"""Rune's echoes, and the entries that echokeep saves in their format."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.echoes import late_writes
from echokeep.sources.echoes.indexing import KIND, PERSONAL, parse_version, read, watch, watch_personal

EXTENSION = Extension(
    sources=[
        Source(KIND, watch, read, shareable=True, injectable=True, keeping=parse_version),
        Source(PERSONAL, watch_personal, read, injectable=True, keeping=parse_version),
    ],
    other_copies=[late_writes.displaced_holding],
)

"""Rune's echoes, and the entries that echokeep saves in their format."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.echoes import indexing, late_writes

EXTENSION = Extension(
    sources=[Source(indexing.KIND, indexing.watch, indexing.read, shareable=True, injectable=True)],
    other_copies=[late_writes.displaced_holding],
)

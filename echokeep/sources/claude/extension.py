"""Claude Code's memory, which is one person's own."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.claude import indexing, layout

EXTENSION = Extension(sources=[Source(layout.KIND, indexing.watch, indexing.read, injectable=True, independent=True)])

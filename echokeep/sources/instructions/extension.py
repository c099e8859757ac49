"""Instruction files. Shared ones travel by git and differ by branch, so none goes to a team."""

from functools import partial

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.instructions import indexing, layout

EXTENSION = Extension(
    sources=[
        Source(kind, partial(indexing.watch, kind), indexing.read, injectable=True, independent=True)
        for kind in layout.PATTERNS
    ]
)

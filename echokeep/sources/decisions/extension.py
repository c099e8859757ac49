"""Decision records. They travel by git, so none goes to a team."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source
from echokeep.sources.decisions import indexing

EXTENSION = Extension(sources=[Source(indexing.KIND, indexing.watch, indexing.read, injectable=True, independent=True)])

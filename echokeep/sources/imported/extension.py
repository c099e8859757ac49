"""Imported notes were one person's own in the tool that they came from, so they go to no team."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source

KIND = "imported"
EXTENSION = Extension(sources=[Source(KIND, injectable=True)])

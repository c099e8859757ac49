"""Traces of sessions. They can be searched for, and go nowhere else."""

from echokeep.memory.extensions import Extension
from echokeep.memory.source import Source

EXTENSION = Extension(sources=[Source("session"), Source("prompt")])

"""What backups add to the core."""

from echokeep.features.backup.purge import purge_backups
from echokeep.memory.extensions import Extension

EXTENSION = Extension(on_erase=[purge_backups])

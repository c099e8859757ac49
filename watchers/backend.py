"""What the watcher needs from the OS: the names that change in single folders."""

import sys
from typing import Protocol


class Listener(Protocol):
    def changed(self, folder: str, name: str, *, structural: bool) -> None:
        """`structural`: the name came or went. An empty name is the folder itself."""

    def events_lost(self) -> None: ...


class Backend(Protocol):
    def watch(self, folder: str) -> None:
        """Watch what is at this path now, even if a folder there was watched before. May raise OSError."""

    def unwatch(self, folder: str) -> None: ...

    def is_alive(self) -> bool: ...

    def close(self) -> None: ...


def open_backend(listener: Listener) -> Backend:
    if sys.platform == "linux":
        from watchers.inotify import InotifyBackend

        return InotifyBackend(listener)
    from watchers.portable import PortableBackend

    return PortableBackend(listener)

"""macOS and the rest: watchdog's `Observer`, with one watch for each folder."""

import os

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from watchers.backend import Listener


def _subfolders(folder: str) -> set[tuple[str, int]]:
    """With their inodes, so that one which was replaced counts as changed."""
    try:
        with os.scandir(folder) as entries:
            return {(entry.name, entry.inode()) for entry in entries if entry.is_dir()}
    except OSError:
        return set()


class _Handler(events.FileSystemEventHandler):
    def __init__(self, folder: str, listener: Listener) -> None:
        self._folder, self._listener = folder, listener
        self._subfolders = _subfolders(folder)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        structural = event.event_type in ("created", "deleted", "moved")
        if structural or (event.event_type == "modified" and not event.is_directory):
            for path in filter(None, map(os.fsdecode, (event.src_path, event.dest_path))):
                name = "" if path == self._folder else os.path.basename(path)
                self._listener.changed(self._folder, name, structural=structural)
        elif event.event_type == "modified":
            # On macOS this is all that a watch of one folder hears of a subfolder that comes or goes.
            before, self._subfolders = self._subfolders, _subfolders(self._folder)
            for name in {name for name, _ in before ^ self._subfolders}:
                self._listener.changed(self._folder, name, structural=True)


class PortableBackend:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._watches: dict[str, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def watch(self, folder: str) -> None:
        # A watch goes silent once its folder is replaced. The rescan that follows covers the gap.
        self.unwatch(folder)
        self._watches[folder] = self._observer.schedule(_Handler(folder, self._listener), folder)

    def unwatch(self, folder: str) -> None:
        if watch := self._watches.pop(folder, None):
            self._observer.unschedule(watch)

    def is_alive(self) -> bool:
        return self._observer.is_alive()

    def close(self) -> None:
        self._observer.stop()
        self._observer.join(5)

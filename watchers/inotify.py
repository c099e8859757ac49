"""Linux: watchdog's inotify layer, used directly.

Its `Observer` starts a thread for each watch, holds events back after a move and hides overflows. One
`InotifyFD` serves any number of folders with two threads and does none of that.
"""

import os
from contextlib import suppress
from itertools import count

from watchdog.observers.inotify_c import CallbackId, InotifyEvent, InotifyFD, Mask, WatchDescriptor
from watchdog.observers.inotify_c import InotifyConstants as In

from watchers.backend import Listener

_CONTENT = In.IN_MODIFY | In.IN_ATTRIB
# No open or close events: reading a file must wake nobody.
_MASK = Mask(_CONTENT | In.IN_CREATE | In.IN_DELETE | In.IN_MOVE | In.IN_MOVE_SELF | In.IN_ONLYDIR)


class _Watch:
    def __init__(self, folder: str, listener: Listener) -> None:
        self.folder, self.listener = folder, listener

    def on_event(self, event: InotifyEvent) -> None:
        structural = not event.mask & _CONTENT or event.is_directory
        self.listener.changed(self.folder, os.fsdecode(event.name), structural=structural)

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        self.listener.changed(self.folder, "", structural=True)

    def on_queue_overflow(self) -> None:
        self.listener.events_lost()

    def on_events_lost(self) -> None:
        """watchdog's second notice of the same overflow."""


class InotifyBackend:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._watches: dict[str, tuple[WatchDescriptor, CallbackId]] = {}
        self._ids = count()
        self._inotify = InotifyFD()
        self._inotify.start()

    def watch(self, folder: str) -> None:
        # Add before removing: if it is still the same folder, the kernel's watch never lapses.
        callback = CallbackId(next(self._ids))
        wd = self._inotify.add_callback(os.fsencode(folder), _MASK, _Watch(folder, self._listener), callback)
        self.unwatch(folder)
        self._watches[folder] = (wd, callback)

    def unwatch(self, folder: str) -> None:
        if watch := self._watches.pop(folder, None):
            with suppress(OSError):  # the kernel has dropped it already
                self._inotify.remove_callbacks([watch])

    def is_alive(self) -> bool:
        return self._inotify.is_alive()

    def close(self) -> None:
        self._inotify.stop()
        self._inotify.join(5)

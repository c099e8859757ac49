"""systemd's notify protocol: datagrams that say the daemon is ready, well, reloading or stopping."""

import os
import socket
import time
from contextlib import suppress


class Notifier:
    """Does nothing outside systemd."""

    def __init__(self) -> None:
        # Taken out of the environment, so that no child process speaks for the daemon.
        address, period, pid = (os.environ.pop(name, "") for name in ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID"))
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watched = period.isdecimal() and int(period) and pid in ("", str(os.getpid()))
        self.watchdog_seconds = int(period) / 1e6 if watched else None

    def ready(self) -> None:
        self._send("READY=1")

    def health(self, problems: list[str]) -> None:
        """Feed the watchdog, unless there is a problem."""
        if problems:
            self._send("STATUS=" + " ".join("; ".join(problems).split())[:1000])
        elif self.watchdog_seconds:
            self._send("WATCHDOG=1\nSTATUS=")

    def reloading(self) -> None:
        self._send(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.settimeout(1)
                channel.sendto(message.encode(errors="replace"), self._address)

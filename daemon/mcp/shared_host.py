"""The daemon's hold on the process that serves MCP, which runs only while clients are connected."""

import os
import socket
import subprocess
import threading
from pathlib import Path

from daemon.mcp.openings import Openings
from daemon.protocol import address, connect
from echokeep.base.children import start_module
from echokeep.base.home import Home


class SharedHost:
    def __init__(self, home: Home) -> None:
        self._home, self._path, self._lock = home, home.data_dir / "mcp.sock", threading.Lock()

    def socket(self) -> Path:
        """Where it listens. A client can connect at once, and is answered when the SDK has loaded."""
        with self._lock:
            if running := connect(self._path):
                running.close()
            else:
                self._start()
        return self._path

    def renew_openings(self) -> None:
        """After an upgrade, have the recorded answers made again before a client needs them."""
        openings = Openings(self._home)
        if openings.file.exists() and not openings.are_current():
            self.socket()

    def _start(self) -> None:
        self._path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener:
            with address(self._path) as name:
                listener.bind(name)
            os.chmod(self._path, 0o600)
            listener.listen(128)
            descriptor = listener.fileno()
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
            process = start_module("daemon.mcp.host", descriptor, "shared", env=None, pass_fds=[descriptor], **pipes)
        # The thread keeps its stdin open, whose closing tells it that the daemon has gone.
        threading.Thread(target=process.wait, name="mcp host", daemon=True).start()

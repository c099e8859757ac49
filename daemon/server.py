"""The daemon's end of the control socket."""

import json
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from daemon.app import App
from daemon.dispatch import dispatch
from daemon.protocol import MAX_REQUEST_BYTES, address, encode
from echokeep.base.errors import EchokeepError, usage_error

_SILENT_CLIENT_SECONDS = 30
_BEAT_SECONDS = 60


class Server:
    def __init__(self, app: App) -> None:
        """The caller holds the daemon lock, so a socket that is already there is a dead daemon's."""
        self._app = app
        self._clients: set[threading.Thread] = set()
        app.home.socket.unlink(missing_ok=True)
        self._socket = socket.socket(socket.AF_UNIX)
        with address(app.home.socket) as name:
            self._socket.bind(name)
        os.chmod(app.home.socket, 0o600)
        self._socket.listen(128)
        self._socket.settimeout(_BEAT_SECONDS)

    def run(self, beat: Callable[[], None]) -> None:
        while not self._app.stopping.is_set():
            beat()
            with suppress(TimeoutError):
                connection, _ = self._socket.accept()
                thread = threading.Thread(target=self._serve, args=(connection,), name="request", daemon=True)
                self._clients.add(thread)
                thread.start()

    def _serve(self, connection: socket.socket) -> None:
        def send(message: object) -> None:
            # A caller that has gone away does not stop the work it asked for.
            with suppress(OSError):
                connection.sendall(encode(message))

        try:
            with connection, connection.makefile("rb") as lines, suppress(OSError):
                connection.settimeout(_SILENT_CLIENT_SECONDS)
                if line := lines.readline(MAX_REQUEST_BYTES):
                    send(self._answer(line, lambda *step: send({"progress": step})))
        finally:
            self._clients.discard(threading.current_thread())

    def _answer(self, line: bytes, progress: Callable[..., None]) -> dict[str, object]:
        try:
            request = json.loads(line)
            name, arguments = str(request["operation"]), request.get("arguments", {})
        except (ValueError, LookupError, TypeError, RecursionError):
            return {"error": usage_error("not a request", fix="Use the echokeep command.").as_json()}
        try:
            return {"reply": dispatch(self._app, name, arguments, progress)}
        except EchokeepError as error:
            return {"error": error.as_json()}

    def wake(self) -> None:
        with (
            suppress(OSError),
            socket.socket(socket.AF_UNIX) as knock,
            address(self._app.home.socket) as name,
        ):
            knock.connect(name)

    def close(self) -> None:
        """Take no more requests, and let those under way finish."""
        with suppress(OSError):
            self._app.home.socket.unlink()
        self._socket.close()
        for thread in list(self._clients):
            thread.join(5)

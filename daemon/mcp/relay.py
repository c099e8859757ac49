"""`echokeep mcp`: passes lines between a client's stdio and the process in which the SDK speaks MCP.

Each editor window runs one, so it loads only the standard library. It outlives a restart of the daemon: it connects
again at the client's next message, and repeats the handshake.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress

from daemon import protocol
from daemon.mcp.openings import Openings
from daemon.protocol import Message
from echokeep.api.clients import Offer, OpenTools
from echokeep.api.messages import as_json, reply_to
from echokeep.base.children import start_module
from echokeep.base.errors import EchokeepError
from echokeep.base.home import Home

_INTERNAL_ERROR = -32603
_LOST = "echokeep's server stopped before it answered [DAEMON_STOPPED] Call the tool again."


def _parsed(line: bytes) -> Message:
    """Empty for what is no message, which is for the SDK to refuse."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def _request_id(message: Message) -> str | int | None:
    return found if isinstance(found := message.get("id"), str | int) else None


class Relay:
    def __init__(self, request: OpenTools) -> None:
        self._home, self._request = Home.from_environment(), request
        self._offer = self._ask_daemon() or self._offer_without_daemon()
        self._groups = self._offer.groups
        self._openings = Openings(self._home)
        self._handshake: list[Message] = []
        # The requests that the host has yet to answer, each with whether the client has had its answer.
        self._waiting: dict[str | int | None, bool] = {}
        self._host: socket.socket | None = None
        self._own_host: subprocess.Popen[bytes] | None = None
        self._host_has_spoken = False
        self._changed = threading.Condition()

    def _ask_daemon(self) -> Offer | None:
        try:
            connection = protocol.connect(self._home.socket)
            answer = connection and protocol.exchange(connection, self._request.operation, as_json(self._request))
        except (EchokeepError, OSError):
            # It may be stopping, failing, or still on the release before an upgrade. Each tool then says what is wrong.
            return None
        return reply_to(self._request, answer) if answer else None

    def _offer_without_daemon(self) -> Offer:
        from daemon.mcp.groups import without_daemon

        return Offer(groups=without_daemon(self._home, self._request))

    def _connect(self, offer: Offer | None) -> socket.socket:
        if offer and offer.socket and (connection := protocol.connect(offer.socket)):
            host = socket.socket(fileno=connection.detach())
        else:
            host, theirs = socket.socketpair()
            with theirs:
                end = theirs.fileno()
                self._own_host = start_module(
                    "daemon.mcp.host", end, pass_fds=[end], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
                )
        whom = {"project": self._request.project, "agent": os.environ.get("ECHOKEEP_AGENT"), "groups": self._groups}
        with self._changed:
            self._host = host
            self._waiting = {message["id"]: True for message in self._handshake if "id" in message}
        with suppress(OSError):
            host.sendall(b"".join(map(protocol.encode, [whom, *self._handshake])))
        threading.Thread(target=self._listen, args=(host,), daemon=True).start()
        return host

    def _tell_client(self, line: bytes) -> None:
        with suppress(OSError):  # a client that has gone has closed our stdin too
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    def _listen(self, host: socket.socket) -> None:
        with suppress(OSError), host.makefile("rb") as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self._from_host(line)
        with self._changed:
            error = {"code": _INTERNAL_ERROR, "message": _LOST}
            for asked, answered in self._waiting.items():
                if not answered:
                    self._tell_client(protocol.encode({"jsonrpc": "2.0", "id": asked, "error": error}))
            self._host, self._waiting = None, {}
            self._changed.notify()
        host.close()

    def _from_host(self, line: bytes) -> None:
        message = _parsed(line)
        with self._changed:
            self._host_has_spoken = True
            if "method" in message or not self._waiting.pop(_request_id(message), False):
                self._tell_client(line)
            self._changed.notify()

    def _from_client(self, line: bytes) -> None:
        message = _parsed(line)
        method, asked = message.get("method"), _request_id(message)
        while True:
            host = self._host or self._connect(self._ask_daemon())
            with self._changed:
                # It may have ended before the request was noted, which would then never be answered.
                if self._host is not host:
                    continue
                if method and asked is not None:
                    self._note_request(message)
                elif method == "notifications/cancelled" and isinstance(message.get("params"), dict):
                    self._waiting.pop(_request_id({"id": message["params"].get("requestId")}), None)
            break
        if method in ("initialize", "notifications/initialized"):
            self._handshake = [message] if method == "initialize" else [*self._handshake[:1], message]
        with suppress(OSError):
            host.sendall(line.rstrip(b"\n") + b"\n")

    def _note_request(self, request: Message) -> None:
        result = None if self._host_has_spoken else self._openings.result(request, self._handshake, self._groups)
        if result:
            self._tell_client(protocol.encode({"jsonrpc": "2.0", "id": request["id"], "result": result}))
        self._waiting[request["id"]] = bool(result)

    def run(self) -> None:
        """Return when the client has closed our stdin and has had its answers."""
        self._connect(self._offer)
        for line in sys.stdin.buffer:
            self._from_client(line)
        with self._changed:
            self._changed.wait_for(lambda: all(self._waiting.values()), timeout=10)
            if self._own_host:
                self._own_host.kill()
                self._own_host.wait()


def relay_for(project: str | None, tools: str, client: str | None) -> Relay:
    folder = os.path.abspath(os.path.expanduser(project or os.environ.get("CLAUDE_PROJECT_DIR") or "."))
    return Relay(OpenTools(project=folder, tools=tools, client=client))


def serve_if_plain(arguments: list[str]) -> bool:
    """Serve without loading the command line's parser. False leaves other arguments, and errors, to that."""
    options = dict(zip(arguments[::2], arguments[1::2], strict=False))
    if len(arguments) % 2 or options.keys() - {"--project", "--tools", "--client"}:
        return False
    try:
        relay = relay_for(options.get("--project"), options.get("--tools", "all"), options.get("--client"))
    except (EchokeepError, OSError):
        return False
    try:
        relay.run()
    except KeyboardInterrupt:
        sys.exit(130)
    return True

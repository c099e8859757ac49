"""Listening on loopback, and putting the screens behind the gate."""

import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from daemon.web.gate import HOST, Gate
from daemon.web.outcomes import Outcomes
from daemon.web.visit import refused
from echokeep.base.discovery import collect
from echokeep.base.errors import EchokeepError


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        problem = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise EchokeepError("PORT_UNAVAILABLE", problem, fix="Choose another port, or leave --port out.") from None
    # Otherwise a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _screens(folder: Path) -> Starlette:
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    site = Starlette(
        routes=[static, *collect("daemon.web.screens", "ROUTES")], exception_handlers={404: refused, 405: refused}
    )
    site.state.folder, site.state.outcomes = folder, Outcomes()
    return site


def serve(port: int, folder: Path, announce: Callable[[str], None], *, open_browser: bool) -> None:
    """Until a signal comes. The page opens on the project around `folder`."""
    with _listen(port) as listener:
        gate = Gate(_screens(folder), listener.getsockname()[1])
        # No access log: an address may hold the key, or the words of a search.
        config = uvicorn.Config(
            gate,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            workers=1,
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        # Being stopped is how the page ends, and so no failure. Uvicorn would pass the signal on.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        announce(gate.url)
        if open_browser:
            # A browser in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(gate.url_for_one_use(),), daemon=True).start()
        server.run([listener])

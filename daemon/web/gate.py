"""Who may see the page: a browser on this machine that was given the key, and no other site's script."""

import secrets
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daemon.web.rendering import render

HOST = "127.0.0.1"
_STYLESHEET = "/static/page.css"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would hide the origin of our own forms too.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


class Gate:
    def __init__(self, screens: ASGIApp, port: int) -> None:
        self._screens, self._port = screens, port
        self._key, self._cookie = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        self._single_key: str | None = None
        # Browsers share cookies among ports, and two pages may run at once.
        self._cookie_name = f"echokeep-{port}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self._port}/?key={self._key}"

    def url_for_one_use(self) -> str:
        """For a browser's command line, which other users of the machine can read."""
        self._single_key = secrets.token_urlsafe(32)
        return f"http://{HOST}:{self._port}/?key={self._single_key}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._own_answer(Request(scope)) or self._screens)(scope, receive, send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        host, origin = request.headers.get("host"), request.headers.get("origin")
        reads = request.method in ("GET", "HEAD")
        if host not in self._hosts:
            return PlainTextResponse("This page answers only at the address that `echokeep ui` printed.", 403)
        if origin != f"http://{host}" and not (reads and origin is None):
            return PlainTextResponse("This page takes no requests from other sites.", 403)
        if reads and self._accepts(request.query_params.get("key", "")):
            return self._let_in(request)
        has_cookie = _same(request.cookies.get(self._cookie_name, ""), self._cookie)
        return None if has_cookie or request.scope["path"] == _STYLESHEET else render("locked.html", status=403)

    def _accepts(self, key: str) -> bool:
        if self._single_key and _same(key, self._single_key):
            self._single_key = None
            return True
        return _same(key, self._key)

    def _let_in(self, request: Request) -> Response:
        """The redirect takes the key out of the address bar."""
        rest = request.url.remove_query_params("key").query
        response = RedirectResponse(f"/{quote(request.scope['path'].lstrip('/'))}?{rest}".rstrip("?"), 303)
        response.set_cookie(self._cookie_name, self._cookie, httponly=True, samesite="strict")
        return response

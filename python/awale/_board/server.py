"""The server of `awale board`. It has its own thread, so it answers while the board is busy."""

import asyncio
import json
import secrets
import socket
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from urllib.parse import urlsplit

from awale._board.controller import Controller, Json
from awale._board.messages import MAX_TEXT
from awale._board.page import whole_page
from awale._support.extras import needs

with needs("the board", "starlette uvicorn websockets", "board"):
    import uvicorn
    import websockets  # noqa: F401  # uvicorn would run without it, and refuse every socket.
    from starlette.applications import Starlette
    from starlette.requests import HTTPConnection
    from starlette.responses import HTMLResponse, PlainTextResponse
    from starlette.routing import Route, WebSocketRoute
    from starlette.types import Receive, Scope, Send
    from starlette.websockets import WebSocket

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "connect-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}
_REFUSAL = "Open the whole address that awale board printed."


class Server:
    """Serves one page, and a socket for each tab that shows it."""

    def __init__(self, host: str, port: int) -> None:
        """Takes the port, or raises `OSError`."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._socket = socket.create_server((host, port), family=family)
        bound, port = self._socket.getsockname()[:2]
        self._host = _network_address() if bound == "0.0.0.0" else host.lower()
        self._token = secrets.token_urlsafe(16)
        name = f"[{self._host}]" if ":" in self._host else self._host
        self.address = f"http://{name}:{port}/?token={self._token}"
        page = HTMLResponse(whole_page(), headers=_HEADERS)
        self._app = Starlette(routes=[Route("/", page), WebSocketRoute("/socket", self._talk)])
        self._loop = asyncio.new_event_loop()
        self._inbox = SimpleQueue[tuple[object, WebSocket]]()
        # Only the server's thread touches these two.
        self._tabs, self._latest = set[WebSocket](), ""

    def publish(self, view: Json) -> None:
        """Shows a view in every tab, and in those that open later."""
        self._loop.call_soon_threadsafe(self._broadcast, json.dumps({"view": view}))

    def serve(self, board: Controller) -> None:
        """Runs the board until it is interrupted, on this thread so that Ctrl-C stops its work."""
        config = uvicorn.Config(
            self._guard,
            interface="asgi3",
            lifespan="off",
            log_level="critical",
            proxy_headers=False,
            ws_max_size=4 * MAX_TEXT,
            ws_per_message_deflate=False,
        )
        work = uvicorn.Server(config).serve([self._socket])
        threading.Thread(target=self._loop.run_until_complete, args=[work], daemon=True).start()
        board.begin()
        try:
            while True:
                # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
                with suppress(Empty):
                    message, tab = self._inbox.get(timeout=0.5)
                    if answer := board.receive(message):
                        self._loop.call_soon_threadsafe(self._send, tab, json.dumps(answer))
        finally:
            # What was typed while the board was busy still has to be saved.
            for _ in range(self._inbox.qsize()):
                board.receive(self._inbox.get()[0], only_typing=True)

    async def _guard(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._is_welcome(HTTPConnection(scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).close()
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    def _is_welcome(self, request: HTTPConnection) -> bool:
        """Another site's page has another Origin, or another Host if it points its name here."""
        host, token = request.headers.get("host", ""), request.query_params.get("token", "")
        names = (self._host, request.scope["server"][0], "localhost", "127.0.0.1")
        with suppress(ValueError):
            return (
                secrets.compare_digest(token.encode(), self._token.encode())
                and urlsplit(f"//{host}").hostname in names
                and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            )
        return False

    async def _talk(self, tab: WebSocket) -> None:
        await tab.accept()
        self._tabs.add(tab)
        self._send(tab, self._latest)
        while (event := await tab.receive())["type"] == "websocket.receive":
            try:
                self._inbox.put((json.loads(event.get("text") or ""), tab))
            except (ValueError, RecursionError):
                self._send(tab, json.dumps({"error": "Refused: a message must be JSON."}))
        self._tabs.remove(tab)

    def _broadcast(self, view: str) -> None:
        self._latest = view
        for tab in self._tabs:
            self._send(tab, view)

    def _send(self, tab: WebSocket, text: str) -> None:
        """It does not wait, and a tab that has closed is no error."""
        if text:
            asyncio.run_coroutine_threadsafe(tab.send_text(text), self._loop)


def _network_address() -> str:
    """The address at which the network reaches this machine."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        # This only looks up a route, to an address that is reserved for examples. Nothing is sent.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return "127.0.0.1"

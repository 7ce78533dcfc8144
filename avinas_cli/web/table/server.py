"""Serves one table on the loopback address, to whoever knows its token."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import msgspec

from avinas_cli.display.matches.replay import sorted_hand
from avinas_cli.display.person.table_talk import GOAL
from avinas_cli.game.cards import PACK, SUITS
from avinas_cli.web.rendering import render_part
from avinas_cli.web.table.browser_seat import BrowserSeat

MOST_REQUEST_BYTES = 1024
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    turn: int
    word: str


class TableServer(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, seat: BrowserSeat) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seat = seat
        self.token = secrets.token_urlsafe(24)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.address = f"http://{self.host}/{self.token}/"
        trumps = {suit: list(map(str, sorted_hand(PACK, at)[0])) for at, suit in enumerate(SUITS)}
        context = {"trumps": trumps, "goal": GOAL}
        self.page = f"<!doctype html>\n{render_part('play.html', context)}".encode()

    def handle_error(self, request: object, client_address: object) -> None:
        """A tab that closes in the middle of an answer is no news."""


@contextmanager
def serving(seat: BrowserSeat) -> Iterator[TableServer]:
    with TableServer(seat) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: TableServer
    timeout = 10

    def do_GET(self) -> None:
        version, scene = self.server.seat.latest
        if (wanted := self._wanted()) is None:
            self._send(HTTPStatus.FORBIDDEN)
        elif not wanted:
            self._send(HTTPStatus.OK, self.server.page, "text/html")
        elif wanted == f"scene?after={version}":
            self._send(HTTPStatus.NO_CONTENT)
        elif wanted.partition("?")[0] == "scene":
            self._send(HTTPStatus.OK, scene)
        elif wanted == "review" and (page := self.server.seat.review_page()):
            self._send(HTTPStatus.OK, page.encode(errors="backslashreplace"), "text/html")
        else:
            self._send(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if self._wanted() != "answer":
            return self._send(HTTPStatus.FORBIDDEN)
        try:
            if not 0 <= (size := int(self.headers.get("Content-Length", ""))) <= MOST_REQUEST_BYTES:
                return self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            answer = msgspec.json.decode(self.rfile.read(size), type=_Answer)
        except (ValueError, msgspec.DecodeError):
            return self._send(HTTPStatus.BAD_REQUEST)
        is_taken = self.server.seat.answer(answer.turn, answer.word)
        return self._send(HTTPStatus.NO_CONTENT if is_taken else HTTPStatus.CONFLICT)

    def _wanted(self) -> str | None:
        """What follows the token; None for a stranger, or for a page of another site."""
        host, (token, slash, rest) = self.server.host, self.path[1:].partition("/")
        if self.headers.get("Host") != host or self.headers.get("Origin") not in (
            None,
            f"http://{host}",
        ):
            return None
        is_known = secrets.compare_digest(token.encode(), self.server.token.encode())
        return rest if is_known and slash else None

    def _send(self, status: HTTPStatus, body: bytes = b"", kind: str = "application/json") -> None:
        if status is HTTPStatus.FORBIDDEN:
            body, kind = b"Use the whole address that `avinas play` printed.", "text/plain"
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since every address holds the secret token."""

"""What only the demo adds to the worker's page: the feed of messages, and a box to send one."""

import re
from functools import partial
from http import HTTPStatus
from pathlib import Path
from queue import Full
from typing import Any

import msgspec

from tingfeng.cli.demo.feed import Feed
from tingfeng.cli.demo.traffic import MAX_CHARS, Traffic
from tingfeng.worker.monitoring.http import Handler, HttpServer
from tingfeng.worker.monitoring.page.files import page_paths
from tingfeng.worker.monitoring.responses import Response, as_json, refusal

MAX_BODY_BYTES = 8192

_TOO_LONG = f"Not sent: the demo takes up to {MAX_CHARS} characters."
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")


class _Typed(msgspec.Struct):
    topic: str
    text: str


def add_panel(http: HttpServer, feed: Feed, traffic: Traffic) -> None:
    http.paths |= page_paths(Path(__file__).parent / "panel" / "panel.html")
    http.paths["/feed"] = lambda: as_json(
        {"entries": feed.entries, "typed": feed.typed, "max_chars": MAX_CHARS}
    )
    http.RequestHandlerClass = partial(_DemoHandler, traffic)


class _DemoHandler(Handler):
    """Other sites open in the same browser can neither read the messages nor send one."""

    def __init__(self, traffic: Traffic, *connection: Any) -> None:
        self._traffic = traffic
        super().__init__(*connection)

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # A site can point its own name at 127.0.0.1, but then that name is in this header.
        if not (local := bool(_LOOPBACK_HOST.fullmatch(self.headers.get("Host", "")))):
            self.respond(refusal(HTTPStatus.FORBIDDEN, f"The demo answers only at {self.server.url}/"))
        return local

    def do_POST(self) -> None:
        self.respond(self._refuse_post() or self._send(self.rfile.read(int(self.headers["Content-Length"]))))

    def _refuse_post(self) -> Response | None:
        own_origin, length = f"http://{self.headers['Host']}", self.headers.get("Content-Length", "")
        if self.path != "/send":
            return refusal(HTTPStatus.NOT_FOUND, "Post to /send.")
        if self.headers.get("Origin", own_origin) != own_origin:
            return refusal(HTTPStatus.FORBIDDEN, "Only the demo's own page may send a message.")
        # A form on another site cannot send this type.
        if self.headers.get_content_type() != "application/json":
            return refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send application/json.")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_BODY_BYTES:
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LONG)
        return None

    def _send(self, body: bytes) -> Response:
        try:
            typed = msgspec.json.decode(body, type=_Typed)
        except (ValueError, RecursionError):
            return refusal(HTTPStatus.BAD_REQUEST, 'Send {"topic": …, "text": …}.')
        if len(typed.text) > MAX_CHARS:
            return refusal(HTTPStatus.BAD_REQUEST, _TOO_LONG)
        if typed.topic not in self._traffic.topics:
            return refusal(HTTPStatus.BAD_REQUEST, f"Choose a topic from: {', '.join(self._traffic.topics)}.")
        try:
            return as_json({"id": self._traffic.enqueue(typed.topic, typed.text)}, HTTPStatus.ACCEPTED)
        except Full:
            return refusal(
                HTTPStatus.TOO_MANY_REQUESTS, "Too many messages are waiting. Try again in a moment."
            )

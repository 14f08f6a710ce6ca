"""The worker's HTTP port: /metrics, /healthz and /readyz."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple

import msgspec
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from tingfeng.errors import TingfengError
from tingfeng.worker.config.settings import HttpConfig
from tingfeng.worker.health import Health, Report
from tingfeng.worker.metrics import Metrics
from tingfeng.worker.page.summary import Summariser


class PortUnavailable(TingfengError):
    pass


class Response(NamedTuple):
    body: bytes
    content_type: str = "application/json"
    status: HTTPStatus = HTTPStatus.OK


class HttpServer(socketserver.ThreadingTCPServer):
    """Answers GET for each of `paths`. Add to them to serve more."""

    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, config: HttpConfig, metrics: Metrics, health: Health) -> None:
        self.summariser = Summariser(metrics, health)
        self.paths: dict[str, Callable[[], Response]] = {
            "/metrics": lambda: Response(generate_latest(metrics.registry), CONTENT_TYPE_PLAIN_0_0_4),
            "/healthz": lambda: _verdict(report := health.report(), report.alive),
            "/readyz": lambda: _verdict(report := health.report(), report.ready),
        }
        host, _ = config.address
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__(config.address, _Handler)
        except OSError as error:
            raise PortUnavailable(
                f"cannot listen on {config.listen} ({error.strerror}); "
                "give each worker its own `http.listen`, or port 0 for any free one"
            ) from None
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"

    @contextmanager
    def serving(self) -> Iterator[None]:
        threading.Thread(target=self.serve_forever, args=(0.2,), name="http", daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
            self.server_close()


def _verdict(report: Report, good: bool) -> Response:
    return Response(
        msgspec.json.encode(report), status=HTTPStatus.OK if good else HTTPStatus.SERVICE_UNAVAILABLE
    )


class _Handler(BaseHTTPRequestHandler):
    server: HttpServer
    timeout = 10

    def do_GET(self) -> None:
        if answer := self.server.paths.get(self.path.partition("?")[0]):
            response = answer()
        else:
            known = f"Try {', '.join(self.server.paths)}\n"
            response = Response(known.encode(), "text/plain", HTTPStatus.NOT_FOUND)
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # A probe that hangs up early deserves no traceback.

    def log_message(self, format: str, *args: Any) -> None:
        """Probes would drown the log."""

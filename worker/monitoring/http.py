"""The worker's HTTP port: the page, /metrics, /healthz and /readyz."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from tingfeng.errors import TingfengError
from tingfeng.worker.config.settings import HttpConfig
from tingfeng.worker.monitoring.health import Health, Report
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.monitoring.page.files import page_paths
from tingfeng.worker.monitoring.page.summary import Summariser
from tingfeng.worker.monitoring.responses import Response, as_json, refusal

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class PortUnavailable(TingfengError):
    pass


class HttpServer(socketserver.ThreadingTCPServer):
    """Answers GET for each of `paths`. Add to them to serve more."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64  # A browser asks for several files at once.

    def __init__(self, config: HttpConfig, metrics: Metrics, health: Health) -> None:
        self.summariser = Summariser(metrics, health)
        self.paths: dict[str, Callable[[], Response]] = {
            **page_paths(),
            "/summary": lambda: as_json(self.summariser.summary()),
            "/metrics": lambda: Response(generate_latest(metrics.registry), CONTENT_TYPE_PLAIN_0_0_4),
            "/healthz": lambda: _verdict(report := health.report(), report.alive),
            "/readyz": lambda: _verdict(report := health.report(), report.ready),
        }
        host, _ = config.address
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__(config.address, Handler)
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
    return as_json(report, HTTPStatus.OK if good else HTTPStatus.SERVICE_UNAVAILABLE)


class Handler(BaseHTTPRequestHandler):
    server: HttpServer
    timeout = 10

    def do_GET(self) -> None:
        if answer := self.server.paths.get(self.path.partition("?")[0]):
            self.respond(answer())
        else:
            self.respond(refusal(HTTPStatus.NOT_FOUND, "Try /, /metrics, /healthz or /readyz."))

    def respond(self, response: Response) -> None:
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # A probe that hangs up early deserves no traceback.

    def log_message(self, format: str, *args: Any) -> None:
        """Probes would drown the log."""

"""What the HTTP port answers with."""

from http import HTTPStatus
from typing import NamedTuple

import msgspec


class Response(NamedTuple):
    body: bytes
    content_type: str
    status: HTTPStatus = HTTPStatus.OK


def as_json(value: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), "application/json", status)


def refusal(status: HTTPStatus, reason: str) -> Response:
    return Response(f"{reason}\n".encode(), "text/plain; charset=utf-8", status)

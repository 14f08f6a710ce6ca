"""A route's results, read back from its output topic."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from tingfeng.decoding.json_records import JsonRecords
from tingfeng.errors import TingfengError
from tingfeng.models.results import Result
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.topics import Topics


class _PublishedResult(Result, frozen=True, gc=False, kw_only=True):
    route: str
    source: str


class Published(NamedTuple):
    value: bytes
    result: Result
    source: str
    text: str
    """Empty if the route leaves the input out."""


def results_in(batch: Batch, routes: Sequence[RouteConfig]) -> Iterator[Published]:
    """Passes over tombstones, and what other routes or programs wrote to the topic."""
    readers = {
        route.name: JsonRecords("input" if route.format == "text" else f"input.{route.text_field}")
        for route in routes
    }
    for value in filter(None, batch.values):
        try:
            result = msgspec.json.decode(value, type=_PublishedResult)
        except (ValueError, RecursionError):
            continue
        if reader := readers.get(result.route):
            yield Published(value, result, result.source, reader.read([value], suspects=()).texts[0])


def recent_messages(
    kafka: KafkaConfig, route: RouteConfig, last: int
) -> Iterator[tuple[list[str], list[str]]]:
    """Batches of texts and their sources, from the `last` results of each partition."""
    if not route.include_input:
        raise TingfengError(
            f"Route {route.name!r} has include_input = false, so its results hold no text. "
            "Review a file of messages instead: tingfeng review MODEL FILE."
        )
    with Topics(kafka) as topics:
        for batch in topics.read(topics.spans(route.output, last=last)):
            found = list(results_in(batch, [route]))
            yield [each.text for each in found], [each.source for each in found]

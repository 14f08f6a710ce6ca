"""A route's results, read back from its output topic."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from tingfeng.errors import TingfengError
from tingfeng.files.reader import column
from tingfeng.models.results import Result
from tingfeng.models.text.turns import render_turns
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.topics import Topics


class _Record(Result, frozen=True, gc=False, kw_only=True):
    route: str
    source: str
    input: Any = None


class Published(NamedTuple):
    value: bytes
    result: Result
    source: str
    text: str
    """Empty if the route leaves the input out."""


def results_in(batch: Batch, routes: Sequence[RouteConfig]) -> Iterator[Published]:
    """Passes over tombstones, and what other routes or programs wrote to the topic."""
    text_fields = {route.name: route.text_field for route in routes}
    for value in filter(None, batch.values):
        try:
            record = msgspec.json.decode(value, type=_Record)
        except (ValueError, RecursionError):
            continue
        if record.route in text_fields:
            yield Published(value, record, record.source, _text(record.input, text_fields[record.route]))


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


def _text(record: Any, text_field: str) -> str:
    text = column([record], text_field)[0] if isinstance(record, dict) else record
    return render_turns(text) if isinstance(text, list) else str(text or "")

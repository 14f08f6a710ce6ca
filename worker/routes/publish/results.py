"""The records of the output topic: results, and tombstones passed on in their places."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import msgspec
from msgspec import UNSET, Raw, UnsetType

from tingfeng.models.results import Evidence, Results
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Headers, Outgoing, Record
from tingfeng.worker.routes.decode.messages import Messages
from tingfeng.worker.routes.publish.stand_ins import TOO_LARGE, small_headers, small_id, small_key

ROUTE_HEADER = "tingfeng.route"
SOURCE_HEADER = "tingfeng.source"
TOPIC_ID_HEADER = "tingfeng.topic_id"


class ResultRecord(msgspec.Struct, gc=False):
    """The fields are described in docs/messages.md."""

    id: Raw
    status: str
    label: str | None
    confidence: float
    stage: str | None
    model: str
    route: str
    source: str
    topic_id: str | UnsetType
    timestamp: int
    input: object = UNSET
    mentions: Sequence[str] | UnsetType = UNSET
    evidence: Evidence | UnsetType | None = UNSET
    omitted: str | UnsetType = UNSET


class Origin(msgspec.Struct, gc=False):
    """Which input record a result or a tombstone is for."""

    route: str
    source: str
    topic_id: str = ""
    timestamp: int | None = None


_encode = msgspec.json.Encoder().encode
_decode_origin = msgspec.json.Decoder(Origin).decode


def encode_lines(records: Iterable[msgspec.Struct]) -> list[bytes]:
    """One line of JSON each, as console consumers expect, even where the input was spread over several."""
    lines = list(map(_encode, records))
    if b"\n" in b"".join(lines):
        return [msgspec.json.format(line, indent=-1) if b"\n" in line else line for line in lines]
    return lines


def result_records(
    config: RouteConfig, messages: Messages, results: Results, mentions: Sequence[Sequence[str]] | None
) -> Outgoing:
    batch = messages.batch
    columns: list[Sequence[Any] | Iterator[Any]] = [
        messages.ids,
        results.statuses,
        results.labels,
        results.confidences.tolist(),
        results.stages,
        repeat(results.model),
        repeat(config.name),
        messages.sources,
        repeat(batch.topic_id or UNSET),
        batch.timestamps,
        messages.inputs if config.include_input else repeat(UNSET),
    ]
    if mentions or results.evidence:
        columns += [mentions or repeat(UNSET), results.evidence or repeat(UNSET)]
    values: list[bytes | None] = [*encode_lines(map(ResultRecord, *columns))]

    def with_origin(headers: Headers | None, row: int) -> Headers:
        own = {
            ROUTE_HEADER: config.name,
            SOURCE_HEADER: messages.sources[row],
            TOPIC_ID_HEADER: batch.topic_id,
        }
        others = [header for header in headers or () if header[0] not in own]
        return [*others, *((name, value.encode()) for name, value in own.items() if value)]

    headers = list(batch.headers)
    for row in messages.tombstones:
        values[row], headers[row] = None, with_origin(headers[row], row)

    def stand_in(row: int) -> Record:
        key, kept_headers = small_key(batch.keys[row]), small_headers(batch.headers[row])
        if values[row] is None:
            return key, None, with_origin(kept_headers, row)
        record = ResultRecord(*(next(cell) if isinstance(cell, Iterator) else cell[row] for cell in columns))
        record.id, record.input, record.evidence = small_id(record.id), UNSET, UNSET
        record.omitted = TOO_LARGE
        return key, encode_lines([record])[0], kept_headers

    return Outgoing(config.output, batch.keys, values, headers, stand_in)


def origin(value: bytes | None, headers: Headers | None) -> Origin | None:
    """Of a record in an output topic. None if no route wrote it."""
    try:
        if value is not None:
            return _decode_origin(value)
        named = dict(headers or ())
        route, source, topic_id = (
            (named.get(name) or b"").decode() for name in (ROUTE_HEADER, SOURCE_HEADER, TOPIC_ID_HEADER)
        )
    except (ValueError, RecursionError):
        return None
    return Origin(route, source, topic_id) if route and source else None

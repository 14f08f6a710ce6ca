"""How large a record each output topic takes, so that one large record cannot block its partition."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.interface import Cluster
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Headers, Outgoing

KAFKA_DEFAULT = 1_048_588
RECORD_FRAMING = 128  # Bytes that a batch and a record add to a key and a value, at most.
_HEADER_FRAMING = 10


class SizeLimits:
    def __init__(self, kafka: KafkaConfig, topics: Iterable[str]) -> None:
        self._cap = int(kafka.options.get(client_for(kafka).SIZE_OPTION, 0))
        self.by_topic = dict.fromkeys(topics, self._cap or KAFKA_DEFAULT)

    def ask(self, cluster: Cluster) -> None:
        for topic in self.by_topic:
            if limit := cluster.size_limit(topic):
                self.by_topic[topic] = min(limit, self._cap or limit)

    def halve(self, topic: str) -> None:
        """Feel for the limit of a topic that refused a write. `ask` overrules this, if it can."""
        self.by_topic[topic] = max(self.by_topic[topic] // 2, 1000)

    def oversized(
        self,
        topic: str,
        keys: Sequence[bytes | None],
        values: Sequence[bytes | None],
        headers: Sequence[Headers | None],
    ) -> list[int]:
        """The rows that do not fit."""
        room = self.by_topic[topic] - RECORD_FRAMING
        longest_header_part = _longest(chain.from_iterable(chain.from_iterable(filter(None, headers))))
        most_header_bytes = _longest(headers) * (5 * longest_header_part + _HEADER_FRAMING)
        if _longest(keys) + _longest(values) + most_header_bytes <= room:
            return []
        return [
            row
            for row, record in enumerate(zip(keys, values, headers, strict=True))
            if record_size(*record) > room
        ]

    def fit(self, outgoing: Outgoing) -> Outgoing:
        """Put stand-ins in place of the records that are too large."""
        rows = self.oversized(outgoing.topic, outgoing.keys, outgoing.values, outgoing.headers)
        if not rows:
            return outgoing
        keys, values, headers = list(outgoing.keys), list(outgoing.values), list(outgoing.headers)
        for row in rows:
            keys[row], values[row], headers[row] = outgoing.stand_in(row)
        return Outgoing(outgoing.topic, keys, values, headers, outgoing.stand_in)


def _longest(items: Iterable[Any]) -> int:
    return max(map(len, filter(None, items)), default=0)


def record_size(key: bytes | None, value: bytes | None, headers: Headers | None) -> int:
    header_bytes = sum(
        len(name.encode()) + len(data or b"") + _HEADER_FRAMING for name, data in headers or ()
    )
    return len(key or b"") + len(value or b"") + header_bytes

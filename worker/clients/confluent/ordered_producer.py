"""Keeps records in order on a cluster that has no idempotence."""

from collections.abc import Mapping, Sequence

from tingfeng.worker.clients import options
from tingfeng.worker.clients.confluent.producer import ConfluentProducer
from tingfeng.worker.clients.confluent.settings import producer_settings
from tingfeng.worker.clients.size_limits import RECORD_FRAMING, record_size
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Headers


class OneBatchProducer(ConfluentProducer):
    """Never gives the library more than fits in one batch.

    Even with `max.in.flight = 1`, librdkafka has the next batch ready, which overtakes one that is retried.
    """

    def __init__(self, kafka: KafkaConfig, size_limits: Mapping[str, int]) -> None:
        super().__init__(kafka, size_limits, None)
        tuning, _ = producer_settings(kafka, size_limits, None)
        self._batch_bytes = min(tuning["batch.size"], int(kafka.options.get("batch.size", 1 << 30)))

    def send(
        self,
        topic: str,
        keys: Sequence[bytes | None],
        values: Sequence[bytes | None],
        headers: Sequence[Headers | None],
    ) -> None:
        starts, room = [], 0
        for row, size in enumerate(map(record_size, keys, values, headers)):
            if size + RECORD_FRAMING > room:
                starts.append(row)
                room = self._batch_bytes
            room -= size + RECORD_FRAMING
        for rows in map(slice, starts, [*starts[1:], None]):
            super().send(topic, keys[rows], values[rows], headers[rows])
            self.flush()


def open_producer(
    kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
) -> ConfluentProducer:
    if options.is_idempotent(kafka, "enable.idempotence"):
        return ConfluentProducer(kafka, size_limits, transactional_id)
    return OneBatchProducer(kafka, size_limits)

"""`Producer` on confluent-kafka."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import confluent_kafka
from confluent_kafka import KafkaError, KafkaException

from tingfeng.errors import TingfengError
from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines
from tingfeng.worker.clients.confluent.consumer import to_library
from tingfeng.worker.clients.confluent.errors import translate_write, translated
from tingfeng.worker.clients.confluent.settings import SIZE_OPTION, build
from tingfeng.worker.clients.interface import Offsets
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Headers


class ConfluentProducer:
    def __init__(
        self, kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
    ) -> None:
        self._failure: TingfengError | None = None
        tuning = {
            SIZE_OPTION: max(1000, *size_limits.values()),
            "batch.size": min(1_000_000, *size_limits.values()),
            "compression.type": "lz4",
            "linger.ms": 5,
            "message.timeout.ms": kafka.timeout_ms,
            "topic.metadata.propagation.max.ms": round(kafka.query_seconds * 500),
        }
        fixed = {
            "enable.idempotence": True,
            "partitioner": "murmur2_random",
            "queue.buffering.max.messages": 0,
            "delivery.report.only.error": True,
            "on_delivery": self._note_failure,
        }
        if transactional_id:
            tuning["transaction.timeout.ms"] = kafka.timeout_ms
            fixed["transactional.id"] = transactional_id
        self._producer = build(confluent_kafka.Producer, kafka, tuning, fixed)
        self._timeout = kafka.timeout_seconds
        self._unflushed: set[str] = set()
        self._in_transaction = False
        if transactional_id:
            with translated(f"use the transactional id {transactional_id!r}"):
                self._producer.init_transactions(self._timeout)

    def _note_failure(self, error: KafkaError, message: Any) -> None:
        failure = translate_write(error, message.topic())
        # One refusal makes the rest of a transaction fail too, and their reports may come first.
        if not self._failure or type(failure) is not faults.PassingFault:
            self._failure = failure

    def send(
        self,
        topic: str,
        keys: Sequence[bytes | None],
        values: Sequence[bytes | None],
        headers: Sequence[Headers | None],
    ) -> None:
        produce: Any = self._producer.produce
        self._unflushed.add(topic)
        with self._blaming_failed_writes():
            try:
                if any(headers):
                    for key, value, its_headers in zip(keys, values, headers, strict=True):
                        produce(topic, value, key, headers=its_headers and list(its_headers))
                else:
                    for key, value in zip(keys, values, strict=True):
                        produce(topic, value, key)
            except KafkaException as error:
                raise translate_write(error.args[0], topic) from None

    def flush(self) -> None:
        deadline = time.monotonic() + self._timeout + 2
        with self._blaming_failed_writes(), translated(f"write to {self._topics}"):
            # Nothing wakes `flush` when a write succeeds, so a longer wait would add to the latency.
            while self._producer.flush(0.001) and not self._failure:
                if time.monotonic() > deadline:
                    raise faults.unacknowledged(self._topics, "timed out")
        if self._failure:
            self._raise_if_denied()
            raise self._failure
        self._unflushed.clear()

    @property
    def _topics(self) -> str:
        return ", ".join(map(repr, sorted(self._unflushed)))

    def _raise_if_denied(self) -> None:
        """A transaction that lacks an ACL reports its writes as purged. The next call on it says why."""
        if self._in_transaction:
            with suppress(faults.PassingFault), translated(f"write to {self._topics}"):
                self._producer.begin_transaction()

    @contextmanager
    def _blaming_failed_writes(self) -> Iterator[None]:
        """A refused write makes later calls fail with errors that hide it."""
        try:
            yield
        except faults.PassingFault as fault:
            self._producer.poll(0)
            self._raise_if_denied()
            raise self._failure or fault from None

    def begin(self) -> None:
        with translated("begin a transaction"):
            self._producer.begin_transaction()
        self._in_transaction = True

    def commit(self, offsets: Offsets, group_metadata: object) -> None:
        def commit() -> None:
            self._producer.send_offsets_to_transaction(to_library(offsets), group_metadata, self._timeout)
            self._producer.commit_transaction(self._timeout)

        # The library's own timeouts are not relied on while a coordinator moves.
        with translated("commit a transaction"):
            deadlines.within(2 * self._timeout + 2, "commit a transaction", commit)
        self._in_transaction = False

    def close(self) -> None:
        self._producer.purge()
        if self._in_transaction:
            deadlines.tidy_up("abort", lambda: self._producer.abort_transaction(deadlines.CLOSE_SECONDS))
        # Its callback refers to this object, so it would linger until a collection. Freeing it can block.
        deadlines.tidy_up("close the producer", lambda: delattr(self, "_producer"))

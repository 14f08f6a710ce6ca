"""`Producer` on kafka-python."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from kafka import KafkaProducer
from kafka.errors import KafkaError, KafkaTimeoutError
from kafka.serializer import Serializer

from tingfeng.errors import TingfengError
from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines, options
from tingfeng.worker.clients.interface import Commits
from tingfeng.worker.clients.kafka_python.consumer import to_library
from tingfeng.worker.clients.kafka_python.errors import translate_write, translated
from tingfeng.worker.clients.kafka_python.settings import SIZE_OPTION, build
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Headers

_NULL = object()


class _NullValues(Serializer):  # type: ignore[misc]
    """`send` refuses a record with neither key nor value, which Kafka allows, so null travels in disguise."""

    def serialize(self, topic: str, headers: object, data: object) -> object:
        return None if data is _NULL else data


class PythonProducer:
    def __init__(
        self, kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
    ) -> None:
        tuning = {
            SIZE_OPTION: max(size_limits.values()),
            "batch_size": min(256_000, *size_limits.values()),
            "compression_type": "lz4",
            "linger_ms": 50,  # Every batch ends in a flush, which does not linger.
            "max_block_ms": kafka.query_seconds * 1000,
            "request_timeout_ms": kafka.timeout_ms // 2,
            "delivery_timeout_ms": kafka.timeout_ms,
            "transaction_timeout_ms": kafka.timeout_ms,
        }
        fixed = {
            "enable_idempotence": options.is_idempotent(kafka, "enable_idempotence"),
            "acks": -1,
            "transactional_id": transactional_id,
            "value_serializer": _NullValues(),
        }
        if not fixed["enable_idempotence"]:
            fixed["max_in_flight_requests_per_connection"] = 1  # Or a retry could be overtaken.
        self._producer = build(KafkaProducer, kafka, tuning, fixed)
        self._timeout = kafka.timeout_seconds
        self._unflushed: dict[str, list[Any]] = {}
        self._in_transaction = False
        if transactional_id:
            try:
                self._transact(
                    f"use the transactional id {transactional_id!r}", self._producer.init_transactions
                )
            except TingfengError:
                self.close()
                raise

    def send(
        self,
        topic: str,
        keys: Sequence[bytes | None],
        values: Sequence[bytes | None],
        headers: Sequence[Headers | None],
    ) -> None:
        send, futures = self._producer.send, self._unflushed.setdefault(topic, [])
        try:
            self._producer.partitions_for(topic)
            for key, value, its_headers in zip(keys, values, headers, strict=True):
                # The library refuses a null header, so it becomes an empty one.
                listed = [(name, data or b"") for name, data in its_headers] if its_headers else None
                futures.append(send(topic, _NULL if value is None else value, key, listed))
        except KafkaTimeoutError as error:
            raise faults.unacknowledged(repr(topic), f"it may not exist: {error}") from None
        except KafkaError as error:
            raise self._first_failure() or translate_write(error, topic) from None

    def flush(self) -> None:
        try:
            self._producer.flush(self._timeout + 2)
            # `flush` does not wait for the halves of a batch that the broker found too large.
            while not self._first_failure() and not all(map(_all_done, self._unflushed.values())):
                self._producer.flush(self._timeout + 2)
        except KafkaError as error:
            topics = ", ".join(map(repr, sorted(self._unflushed)))
            raise self._first_failure() or faults.unacknowledged(topics, str(error)) from None
        if failure := self._first_failure():
            raise failure
        self._unflushed.clear()

    def _first_failure(self) -> TingfengError | None:
        for topic, futures in self._unflushed.items():
            for error in filter(None, map(attrgetter("exception"), futures)):
                return translate_write(error, topic)
        return None

    def begin(self) -> None:
        with translated("begin a transaction"):
            self._producer.begin_transaction()
        self._in_transaction = True

    def commit(self, commits: Commits, group_metadata: object) -> None:
        def commit() -> None:
            self._producer.send_offsets_to_transaction(to_library(commits), group_metadata)
            self._producer.commit_transaction()

        self._transact("commit a transaction", commit)
        self._in_transaction = False

    def _transact(self, action: str, call: Callable[[], None]) -> None:
        with translated(action):
            deadlines.within(self._timeout, action, call)

    def close(self) -> None:
        if self._in_transaction:
            deadlines.tidy_up("abort", self._producer.abort_transaction)
        # `close` alone gives up on a flush that times out, and leaves the sender trying for ever.
        self._producer._sender.force_close()
        deadlines.tidy_up("close the producer", lambda: self._producer.close(deadlines.CLOSE_SECONDS))


def _all_done(futures: list[Any]) -> bool:
    return all(map(attrgetter("is_done"), futures))

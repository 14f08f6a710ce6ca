"""`Producer` on confluent-kafka."""

import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import confluent_kafka
from confluent_kafka import KafkaError, KafkaException

from tingfeng.errors import TingfengError
from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines
from tingfeng.worker.clients.confluent.broker_watch import LOOK_SECONDS, BrokerWatch
from tingfeng.worker.clients.confluent.consumer import commits_to_library
from tingfeng.worker.clients.confluent.errors import translate_write, translated
from tingfeng.worker.clients.confluent.settings import build, producer_settings
from tingfeng.worker.clients.interface import Commits
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Headers


class ConfluentProducer:
    def __init__(
        self, kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
    ) -> None:
        tuning, self._fixed = producer_settings(kafka, size_limits, transactional_id)
        self._build = partial(build, confluent_kafka.Producer, kafka, tuning)
        self._transactional_id = transactional_id
        self._timeout = kafka.timeout_seconds
        self._failure: TingfengError | None = None
        self._unflushed: set[str] = set()
        self._in_transaction = False
        self._connect()

    def _connect(self) -> None:
        self._producer = self._build(self._fixed | {"on_delivery": self._note_report})
        self._watch: BrokerWatch | None = None
        if self._transactional_id:
            try:
                with translated(f"use the transactional id {self._transactional_id!r}"):
                    self._producer.init_transactions(self._timeout)
            except TingfengError:
                self.close()
                raise

    def _note_report(self, error: KafkaError, message: Any) -> None:
        self._note_failure(translate_write(error, message.topic()))

    def _note_failure(self, failure: TingfengError) -> None:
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
        if self._transactional_id and not self._watch:
            self._watch = BrokerWatch(self._producer, topic)
        self._unflushed.add(topic)
        with self._writing(topic):
            if any(headers):
                for key, value, its_headers in zip(keys, values, headers, strict=True):
                    produce(topic, value, key, headers=its_headers and list(its_headers))
            else:
                for key, value in zip(keys, values, strict=True):
                    produce(topic, value, key)

    def flush(self) -> None:
        deadline, topics = time.monotonic() + self._timeout + 2, sorted(self._unflushed)
        with self._writing(", ".join(topics)):
            # Nothing wakes `flush` when a write succeeds, so a longer wait would add to the latency.
            while self._producer.flush(0.001) and not self._failure:
                if time.monotonic() > deadline:
                    self._note_failure(faults.unacknowledged(", ".join(map(repr, topics)), "timed out"))
        self._unflushed.clear()

    @contextmanager
    def _writing(self, topic: str) -> Iterator[None]:
        """Raise the first cause of a failure. It makes later calls fail with errors that hide it."""
        try:
            yield
        except KafkaException as error:
            self._serve_reports(topic)
            self._note_failure(translate_write(error.args[0], topic))
        if self._failure:
            self._serve_reports(topic)
            if self._in_transaction:
                # A transaction that lacks an ACL reports its writes as purged. The next call on it says why.
                with suppress(faults.PassingFault), translated(f"write to {topic!r}"):
                    self._producer.begin_transaction()
            raise self._failure

    def _serve_reports(self, topic: str) -> None:
        try:
            self._producer.poll(0)
        except KafkaException as fatal:
            self._note_failure(translate_write(fatal.args[0], topic))

    def begin(self) -> None:
        if self._watch and self._watch.broker_left:
            self.close()
            self._connect()
        with translated("begin a transaction"):
            self._producer.begin_transaction()
        self._in_transaction = True

    def commit(self, commits: Commits, group_metadata: object) -> None:
        producer, action = self._producer, "commit a transaction"

        def commit() -> None:
            producer.send_offsets_to_transaction(commits_to_library(commits), group_metadata, self._timeout)
            producer.commit_transaction(self._timeout)

        outcome, deadline = deadlines.in_background(action, commit), time.monotonic() + self._timeout + 2
        while wait([outcome], 2 * LOOK_SECONDS).not_done:
            if self._watch and self._watch.broker_left:
                raise faults.PassingFault(f"could not {action}: a broker left the cluster")
            if time.monotonic() > deadline:
                raise faults.PassingFault(f"could not {action} within {self._timeout:g} s")
        with translated(action):
            outcome.result()
        self._in_transaction = False

    def close(self) -> None:
        if self._watch:
            self._watch.close()
        if not hasattr(self, "_producer"):
            return
        self._producer.purge()
        if self._in_transaction:
            deadlines.tidy_up("abort", partial(self._producer.abort_transaction, deadlines.CLOSE_SECONDS))
        # Its callback refers to this object, so it would linger until a collection. Freeing it can block.
        last_reference = [vars(self).pop("_producer")]
        deadlines.tidy_up("close the producer", last_reference.clear)

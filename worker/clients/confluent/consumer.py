"""`Consumer` on confluent-kafka."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import confluent_kafka
from confluent_kafka import OFFSET_STORED, KafkaError, KafkaException, TopicPartition

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines, options
from tingfeng.worker.clients.confluent.batches import Message, batches_of
from tingfeng.worker.clients.confluent.errors import translate, translated
from tingfeng.worker.clients.confluent.settings import SIZE_OPTION, build
from tingfeng.worker.clients.interface import Commits, Listener, Offsets, Partition
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Batch


class ConfluentConsumer:
    def __init__(self, kafka: KafkaConfig, client_id: str = options.CLIENT_ID) -> None:
        tuning = {
            "client.id": client_id,
            "max.poll.interval.ms": options.poll_interval_ms(kafka),
            "session.timeout.ms": options.SESSION_TIMEOUT_MS,
            "heartbeat.interval.ms": options.HEARTBEAT_MS,
            "check.crcs": True,
            "fetch.max.bytes": max(options.FETCH_BYTES, int(kafka.options.get(SIZE_OPTION, 0))),
            "fetch.wait.max.ms": 100,
            "queued.min.messages": 20_000,
            "queued.max.messages.kbytes": 16_384,
            "fetch.queue.backoff.ms": 10,  # The default idles for a second each time the queue fills.
        }
        fixed = {
            "group.id": kafka.group,
            "enable.auto.commit": False,
            "auto.offset.reset": "earliest",
            "isolation.level": "read_committed",
            "partition.assignment.strategy": "cooperative-sticky",
            "on_commit": _report_commit,
        }
        self._consumer = build(confluent_kafka.Consumer, kafka, tuning, fixed)
        self._group = kafka.group
        self._member: str | None = None
        self._closing = False
        self._failure: Exception | None = None

    def subscribe(self, topics: Sequence[str], listener: Listener) -> None:
        def assigned(partitions: list[Partition]) -> None:
            self._member = self._consumer.memberid()
            if starts := listener.assigned(partitions):
                self._consumer.incremental_assign(
                    to_library(dict.fromkeys(partitions, OFFSET_STORED) | starts)
                )

        def revoked(partitions: list[Partition]) -> None:
            commits = listener.revoked(partitions)
            try:
                self.commit(commits, wait=True)
            except faults.PassingFault as fault:
                faults.log_failed_commit(fault)

        def lost(_: list[Partition]) -> None:
            raise faults.evicted()

        self._consumer.subscribe(list(topics), *map(self._callback, (assigned, revoked, lost)))

    def _callback(self, handle: Callable[[list[Partition]], None]) -> Callable[..., None]:
        """Keep what `handle` raises for `poll`, so that librdkafka can finish the rebalance."""

        def callback(_: object, partitions: list[TopicPartition]) -> None:
            if self._closing or self._failure:
                return
            try:
                handle([Partition(each.topic, each.partition) for each in partitions])
            except Exception as error:
                self._failure = error

        return callback

    def assign(self, offsets: Offsets) -> None:
        self._consumer.assign(to_library(offsets))

    def poll(self, limit: int, timeout: float) -> list[Batch]:
        with translated("read"):
            # `consume` waits until it has all it was asked for, so wait for one record only.
            messages = self._consumer.consume(limit, 0)
            if not messages and timeout:
                messages = self._consumer.consume(1, timeout)
        if self._failure:
            raise self._failure
        if any(map(Message.error, messages)):
            messages = [message for message in messages if self._is_record(message)]
        return batches_of(messages)

    def _is_record(self, message: Any) -> bool:
        error = message.error()
        if error is None:
            return True
        if error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            return False  # Reading starts when the topic appears.
        topic = message.topic()
        raise translate(error, f"read topic {topic!r}" if topic else f"read in group {self._group!r}")

    def joined(self) -> bool:
        return self._member is not None

    def positions(self, partitions: Collection[Partition]) -> Offsets:
        found = self._consumer.position([TopicPartition(*each) for each in partitions])
        return {Partition(each.topic, each.partition): each.offset for each in found if each.offset >= 0}

    def pause(self, partitions: Collection[Partition]) -> None:
        self._consumer.pause([TopicPartition(*each) for each in partitions])

    def commit(self, commits: Commits, *, wait: bool) -> None:
        if not commits:
            return
        action = f"commit offsets for group {self._group!r}"
        with translated(action):
            if not wait:
                self._consumer.commit(offsets=commits_to_library(commits))
                return
            for outcome in self._consumer.commit(offsets=commits_to_library(commits), asynchronous=False):
                if outcome.error:
                    raise translate(outcome.error, action)

    def group_metadata(self) -> object:
        metadata = self._consumer.consumer_group_metadata()
        # A dropped member's id is blanked, and the broker does not check a commit that has no id.
        if self._member is not None and self._consumer.memberid() != self._member:
            raise faults.evicted()
        return metadata

    def close(self) -> None:
        self._closing = True
        deadlines.tidy_up("leave the group", self._leave)

    def _leave(self) -> None:
        # Closing a member that has no partition does not tell the group, which then waits out its session.
        with suppress(KafkaException):
            if self._consumer.memberid() and not self._consumer.assignment():
                self._consumer.unsubscribe()
                deadline = time.monotonic() + deadlines.CLOSE_SECONDS / 2
                while self._consumer.memberid() and time.monotonic() < deadline:
                    self._consumer.poll(0.02)
        self._consumer.close()


def to_library(offsets: Offsets) -> list[TopicPartition]:
    return [TopicPartition(*partition, offset) for partition, offset in offsets.items()]


def commits_to_library(commits: Commits) -> list[TopicPartition]:
    return [TopicPartition(*partition, *commit) for partition, commit in commits.items()]


def _report_commit(error: KafkaError | None, outcomes: list[TopicPartition]) -> None:
    if error := error or next((outcome.error for outcome in outcomes if outcome.error), None):
        faults.log_failed_commit(error.str())

"""`Cluster` on confluent-kafka."""

import logging
import re
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from logging.handlers import BufferingHandler

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines, options
from tingfeng.worker.clients.confluent.admin import Admin
from tingfeng.worker.clients.confluent.consumer import to_library
from tingfeng.worker.clients.confluent.errors import translate, translated
from tingfeng.worker.clients.confluent.settings import build
from tingfeng.worker.clients.interface import Commit, Commits, Member, Offsets, Partition
from tingfeng.worker.config.kafka import KafkaConfig


class ConfluentCluster:
    """Asks through consumers that never join a group. They are sturdier than `Admin`, which does the rest."""

    def __init__(self, kafka: KafkaConfig) -> None:
        self._kafka = kafka
        self._timeout = kafka.query_seconds
        self._lock = threading.Lock()
        self._consumers: dict[tuple[str, bool], Consumer] = {}
        self._errors: list[KafkaError] = []
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _asking(self, group: str | None = None, *, stable: bool = False) -> Iterator[Consumer]:
        key = group or self._kafka.group, stable
        with self._lock:
            if key not in self._consumers:
                fixed = {
                    "group.id": key[0],
                    "isolation.level": "read_committed" if stable else "read_uncommitted",
                    "enable.auto.commit": False,
                    "allow.auto.create.topics": False,
                    "error_cb": self._errors.append,
                }
                self._consumers[key] = build(Consumer, self._kafka, {}, fixed)
            try:
                yield self._consumers[key]
            finally:
                self._errors.clear()
                self._consumers[key].consume(1000, 0)  # Serves the callbacks.

    def _connect(self) -> None:
        """Try in spells that start short, so that a refusal is reported without waiting for the timeout."""
        address, cause = self._kafka.bootstrap_servers, "no answer"
        deadline, wait = time.monotonic() + self._timeout, 0.25
        while (left := deadline - time.monotonic()) > 0:
            try:
                with self._asking() as consumer:
                    metadata = consumer.list_topics(timeout=min(wait, left))
            except KafkaException:
                wait *= 2
            else:
                self._admin = Admin(self._kafka) if metadata.controller_id in metadata.brokers else None
                self._brokers = len(metadata.brokers)
                return
            for error in self._errors:
                if error.code() == KafkaError._AUTHENTICATION:
                    raise faults.login_refused(address, error.str())
                if error.code() == KafkaError._SSL:
                    raise faults.tls_failed(address, error.str())
                if error.code() != KafkaError._ALL_BROKERS_DOWN:
                    cause = error.str()
        raise faults.unreachable(address, cause)

    def partitions(self, topic: str) -> dict[Partition, bool]:
        try:
            with self._asking() as consumer:
                found = consumer.list_topics(topic, timeout=self._timeout).topics[topic]
        except KafkaException as error:
            raise faults.unreachable(self._kafka.bootstrap_servers, error.args[0].str()) from None
        if found.error and found.error.code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
            raise translate(found.error, f"describe topic {topic!r}")
        return {
            Partition(topic, number): each.leader >= 0 for number, each in sorted(found.partitions.items())
        }

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        def ask(timeout: float) -> Offsets:
            with translated("list offsets"), self._asking(stable=stable) as consumer:
                found = _checked(
                    consumer.offsets_for_times(to_library(dict.fromkeys(partitions, at)), timeout)
                )
            return {Partition(each.topic, each.partition): each.offset for each in found}

        return deadlines.persistently(self._timeout, ask) if partitions else {}

    def committed(self, group: str, partitions: Collection[Partition]) -> Commits:
        def ask(timeout: float) -> Commits:
            with translated(f"read the offsets of group {group!r}"), self._asking(group) as consumer:
                found = _checked(consumer.committed([TopicPartition(*each) for each in partitions], timeout))
            return {
                Partition(each.topic, each.partition): Commit(each.offset, _metadata(each))
                for each in found
                if each.offset >= 0
            }

        return deadlines.persistently(self._timeout, ask) if partitions else {}

    def topic_ids(self, topics: Collection[str]) -> dict[str, str]:
        if self._admin:
            return self._admin.topic_ids(topics)
        return {topic: "" for topic in topics if self.partitions(topic)}

    def members(self, group: str) -> list[Member]:
        return self._admin.members(group) if self._admin else []

    def size_limit(self, topic: str) -> int | None:
        return self._admin.size_limit(topic) if self._admin else None

    def create_topic(self, topic: str, partitions: int, replicas: int | None) -> None:
        if not self._admin:
            raise faults.not_created(topic, "the cluster has no admin API")
        self._admin.create_topic(topic, partitions, replicas or min(options.REPLICAS, self._brokers))

    def fences_by_group(self) -> bool:
        """The library tells which versions of a request a broker takes only in its debug log."""
        log, lines = logging.Logger("versions"), BufferingHandler(sys.maxsize)
        log.addHandler(lines)
        fixed = {"group.id": self._kafka.group, "debug": "feature", "log_level": 7, "logger": log}
        with (
            translated("ask the brokers' versions"),
            closing(build(Consumer, self._kafka, {}, fixed)) as asker,
        ):
            asker.list_topics(timeout=self._timeout)
            asker.poll(0)
        said = "".join(line.getMessage() for line in lines.buffer)
        newest = re.findall(r"ApiKey TxnOffsetCommit \(28\) Versions \d+\.\.(\d+)", said)
        return min(map(int, newest), default=0) >= options.FENCING_COMMIT_VERSION

    def close(self) -> None:
        def disconnect() -> None:
            with self._lock:
                for consumer in self._consumers.values():
                    consumer.close()

        deadlines.tidy_up("disconnect", disconnect)


def _checked(answers: list[TopicPartition]) -> list[TopicPartition]:
    for answer in answers:
        if answer.error:
            raise KafkaException(answer.error)
    return answers


def _metadata(commit: TopicPartition) -> str:
    """Another program's may lack the closing null, and is then read with whatever follows it in memory."""
    try:
        return commit.metadata or ""
    except UnicodeDecodeError:
        return ""

"""`Cluster` on confluent-kafka."""

import time
from collections.abc import Collection

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ConfigResource, OffsetSpec  # type: ignore[attr-defined]

from tingfeng.worker import faults
from tingfeng.worker.clients.confluent.consumer import from_library
from tingfeng.worker.clients.confluent.errors import translate, translated
from tingfeng.worker.clients.confluent.settings import build
from tingfeng.worker.clients.interface import Offsets, Partition
from tingfeng.worker.config.kafka import KafkaConfig


class ConfluentCluster:
    def __init__(self, kafka: KafkaConfig) -> None:
        errors: list[KafkaError] = []
        fixed = {"allow.auto.create.topics": False, "error_cb": errors.append}
        self._admin = build(AdminClient, kafka, {}, fixed)
        self._errors = errors
        self._address = kafka.bootstrap_servers
        self._timeout = kafka.query_seconds
        self._connect()

    def _connect(self) -> None:
        deadline = time.monotonic() + self._timeout
        cause, wait = "no answer", 0.25
        while (left := deadline - time.monotonic()) > 0:
            try:
                metadata = self._admin.list_topics(timeout=min(wait, left))
            except KafkaException:
                cause, wait = self._connection_error() or cause, wait * 2
            else:
                self._has_admin_api = metadata.controller_id in metadata.brokers
                return
        raise faults.unreachable(self._address, cause)

    def _connection_error(self) -> str | None:
        """Why connections have failed, which the library says only by callback. Raise if it cannot mend."""
        cause = None
        for error in self._take_errors():
            if error.code() == KafkaError._AUTHENTICATION:
                raise faults.login_refused(self._address, error.str())
            if error.code() == KafkaError._SSL:
                raise faults.tls_failed(self._address, error.str())
            if error.code() != KafkaError._ALL_BROKERS_DOWN:
                cause = error.str()
        return cause

    def _take_errors(self) -> list[KafkaError]:
        self._admin.poll(0)
        errors = self._errors.copy()
        self._errors.clear()
        return errors

    def partitions(self, topic: str) -> dict[Partition, bool]:
        self._take_errors()  # Else they pile up for as long as the worker runs.
        try:
            found = self._admin.list_topics(topic, timeout=self._timeout).topics[topic]
        except KafkaException as error:
            raise faults.unreachable(self._address, error.args[0].str()) from None
        if found.error and found.error.code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
            raise translate(found.error, f"describe topic {topic!r}")
        return {
            Partition(topic, number): each.leader >= 0 for number, each in sorted(found.partitions.items())
        }

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        if not partitions:
            return {}
        with translated("list offsets"):
            answers = self._admin.list_offsets(
                {TopicPartition(*each): OffsetSpec.for_timestamp(at) for each in partitions},
                isolation_level=IsolationLevel.READ_COMMITTED if stable else IsolationLevel.READ_UNCOMMITTED,
                request_timeout=self._timeout,
            )
            return {
                Partition(each.topic, each.partition): answer.result().offset
                for each, answer in answers.items()
            }

    def committed(self, group: str, partitions: Collection[Partition]) -> Offsets:
        if not partitions:
            return {}
        question = ConsumerGroupTopicPartitions(group, [TopicPartition(*each) for each in partitions])
        with translated(f"read the offsets of group {group!r}"):
            answers = self._admin.list_consumer_group_offsets([question], request_timeout=self._timeout)
            return from_library(answers[group].result().topic_partitions)

    def size_limit(self, topic: str) -> int | None:
        if not self._has_admin_api:
            return None
        question = ConfigResource(ConfigResource.Type.TOPIC, topic)
        try:
            answer = self._admin.describe_configs([question], request_timeout=self._timeout)[
                question
            ].result()
        except KafkaException:
            return None
        return int(answer["max.message.bytes"].value) if "max.message.bytes" in answer else None

    def close(self) -> None:
        del self._admin  # It has no `close`; its connections end with it.

"""`Cluster` on kafka-python."""

from collections.abc import Callable, Collection
from typing import Any

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource
from kafka.errors import KafkaError, UnknownTopicOrPartitionError, for_code

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines
from tingfeng.worker.clients.interface import Offsets, Partition
from tingfeng.worker.clients.kafka_python.errors import translate, translated
from tingfeng.worker.clients.kafka_python.settings import build
from tingfeng.worker.config.kafka import KafkaConfig


class PythonCluster:
    def __init__(self, kafka: KafkaConfig) -> None:
        self._admin = build(KafkaAdminClient, kafka, {"request_timeout_ms": kafka.query_seconds * 1000}, {})
        self._address = kafka.bootstrap_servers
        self._timeout = kafka.query_seconds

    def partitions(self, topic: str) -> dict[Partition, bool]:
        try:
            (found,) = deadlines.within(
                self._timeout, "get an answer", lambda: self._admin.describe_topics([topic])
            )
        except (KafkaError, faults.PassingFault) as error:
            raise faults.unreachable(self._address, str(error)) from None
        if found["error_code"] not in (0, UnknownTopicOrPartitionError.errno):
            raise translate(for_code(found["error_code"])(), f"describe topic {topic!r}")
        leaders = sorted((each["partition_index"], each["leader_id"]) for each in found["partitions"])
        return {Partition(topic, number): leader >= 0 for number, leader in leaders}

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        question = {TopicPartition(*partition): at for partition in partitions}
        isolation = "read_committed" if stable else "read_uncommitted"
        found = self._ask("list offsets", lambda: self._admin.list_partition_offsets(question, isolation))
        return {Partition(*partition): answer.offset for partition, answer in found.items()}

    def committed(self, group: str, partitions: Collection[Partition]) -> Offsets:
        if not partitions:
            return {}
        question = {group: [TopicPartition(*partition) for partition in partitions]}
        action = f"read the offsets of group {group!r}"
        found = self._ask(action, lambda: self._admin.list_group_offsets(question))[group]
        return {Partition(*each): answer.offset for each, answer in found.items() if answer.offset >= 0}

    def _ask(self, action: str, call: Callable[[], Any]) -> Any:
        return deadlines.persistently(
            self._timeout, lambda timeout: deadlines.within(timeout, action, translated(action)(call))
        )

    def size_limit(self, topic: str) -> int | None:
        question = ConfigResource("topic", topic, ["max.message.bytes"])
        try:
            found = self._admin.describe_configs([question], config_filter="all")
            return int(found["topic"][topic]["max.message.bytes"]["value"])
        except (KafkaError, KeyError):
            return None

    def close(self) -> None:
        deadlines.tidy_up("disconnect", self._admin.close)

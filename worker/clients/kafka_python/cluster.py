"""`Cluster` on kafka-python."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar
from uuid import UUID

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource
from kafka.errors import (
    IncompatibleBrokerVersion,
    KafkaError,
    TopicAlreadyExistsError,
    UnknownTopicOrPartitionError,
    for_code,
)
from kafka.protocol.producer import TxnOffsetCommitRequest

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines, options
from tingfeng.worker.clients.interface import Commit, Commits, Member, Offsets, Partition, spell_topic_id
from tingfeng.worker.clients.kafka_python.errors import translate, translated
from tingfeng.worker.clients.kafka_python.settings import build
from tingfeng.worker.config.kafka import KafkaConfig

T = TypeVar("T")


class PythonCluster:
    def __init__(self, kafka: KafkaConfig) -> None:
        self._admin = build(KafkaAdminClient, kafka, {"request_timeout_ms": kafka.query_seconds * 1000}, {})
        self._address = kafka.bootstrap_servers
        self._timeout = kafka.query_seconds
        self._has_admin_api = self._admin._manager.cluster.controller is not None

    def _describe(self, topics: Collection[str]) -> list[Any]:
        """Those that exist."""
        try:
            found = self._ask("get an answer", lambda: self._admin.describe_topics(list(topics)))
        except faults.PassingFault as error:
            raise faults.unreachable(self._address, str(error)) from None
        for each in found:
            if each["error_code"] not in (0, UnknownTopicOrPartitionError.errno):
                raise translate(for_code(each["error_code"])(), f"describe topic {each['name']!r}")
        return [each for each in found if not each["error_code"]]

    def partitions(self, topic: str) -> dict[Partition, bool]:
        found = [each for described in self._describe([topic]) for each in described["partitions"]]
        leaders = sorted((each["partition_index"], each["leader_id"]) for each in found)
        return {Partition(topic, number): leader >= 0 for number, leader in leaders}

    def topic_ids(self, topics: Collection[str]) -> dict[str, str]:
        found = {each["name"]: each.get("topic_id") for each in (self._describe(topics) if topics else ())}
        return {topic: spell_topic_id(UUID(str(uuid)).bytes) if uuid else "" for topic, uuid in found.items()}

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        question = {TopicPartition(*partition): at for partition in partitions}
        isolation = "read_committed" if stable else "read_uncommitted"
        found = self._ask("list offsets", lambda: self._admin.list_partition_offsets(question, isolation))
        return {Partition(*partition): answer.offset for partition, answer in found.items()}

    def committed(self, group: str, partitions: Collection[Partition]) -> Commits:
        if not partitions:
            return {}
        question = {group: [TopicPartition(*partition) for partition in partitions]}
        action = f"read the offsets of group {group!r}"
        found = self._ask(action, lambda: self._admin.list_group_offsets(question))[group]
        # Both clients end the metadata that they commit with a null.
        return {
            Partition(*each): Commit(answer.offset, (answer.metadata or "").rstrip("\0"))
            for each, answer in found.items()
            if answer.offset >= 0
        }

    def members(self, group: str) -> list[Member]:
        def ask() -> list[Member]:
            try:
                found = self._admin.describe_groups([group])[group]
            except IncompatibleBrokerVersion:
                return []
            if found["error"] and "GroupIdNotFound" not in found["error"]:
                raise KafkaError(found["error"])
            return [Member(each["client_id"], each["client_host"]) for each in found["members"]]

        return self._ask(f"describe group {group!r}", ask) if self._has_admin_api else []

    def fences_by_group(self) -> bool:
        _, newest = self._admin.api_versions().get(TxnOffsetCommitRequest.API_KEY, (0, 0))
        return bool(newest >= options.FENCING_COMMIT_VERSION)

    def create_topic(self, topic: str, partitions: int, replicas: int | None) -> None:
        try:
            replicas = replicas or min(options.REPLICAS, len(self._admin.describe_cluster()["brokers"]))
            self._admin.create_topics({topic: {"num_partitions": partitions, "replication_factor": replicas}})
        except TopicAlreadyExistsError:
            pass
        except KafkaError as error:
            raise faults.not_created(topic, type(error).__name__) from None

    def _ask(self, action: str, call: Callable[[], T]) -> T:
        return deadlines.persistently(
            self._timeout, lambda timeout: deadlines.within(timeout, action, translated(action)(call))
        )

    def size_limit(self, topic: str) -> int | None:
        if not self._has_admin_api:
            return None
        question = ConfigResource("topic", topic, ["max.message.bytes"])
        try:
            found = self._admin.describe_configs([question], config_filter="all")
            return int(found["topic"][topic]["max.message.bytes"]["value"])
        except (KafkaError, KeyError):
            return None

    def close(self) -> None:
        deadlines.tidy_up("disconnect", self._admin.close)

"""`Consumer` on kafka-python."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition
from kafka.consumer.subscription_state import AsyncConsumerRebalanceListener
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.errors import KafkaError

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines, options
from tingfeng.worker.clients.interface import Commits, Listener, Offsets, Partition
from tingfeng.worker.clients.kafka_python.errors import translated
from tingfeng.worker.clients.kafka_python.header_names import UNREADABLE, read_unreadable_names
from tingfeng.worker.clients.kafka_python.settings import build
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.records import Batch

_COLUMNS = [attrgetter(name) for name in ("partition", "offset", "timestamp", "key", "value", "headers")]


class PythonConsumer:
    def __init__(self, kafka: KafkaConfig, client_id: str = options.CLIENT_ID) -> None:
        read_unreadable_names()
        tuning = {
            "client_id": client_id,
            "max_poll_interval_ms": options.poll_interval_ms(kafka),
            "session_timeout_ms": options.SESSION_TIMEOUT_MS,
            "heartbeat_interval_ms": options.HEARTBEAT_MS,
            "fetch_max_bytes": options.FETCH_BYTES,
            "allow_auto_create_topics": False,
        }
        fixed = {
            "group_id": kafka.group,
            "enable_auto_commit": False,
            "auto_offset_reset": "earliest",
            "isolation_level": "read_committed",
            "partition_assignment_strategy": [CooperativeStickyAssignor],
            "default_offset_commit_callback": _report_commit,
        }
        self._consumer = build(KafkaConsumer, kafka, tuning, fixed)
        self._kafka = kafka
        self._member: str | None = None
        self._rebalances: _Rebalances | None = None

    def subscribe(self, topics: Sequence[str], listener: Listener) -> None:
        self._rebalances = _Rebalances(self._consumer, listener)
        self._consumer.subscribe(topics, listener=self._rebalances)
        with translated("list topics"):
            self._consumer.topics()  # Else the first assignment is made before any partition is known.

    def assign(self, offsets: Offsets) -> None:
        self._consumer.assign([TopicPartition(*partition) for partition in offsets])
        for partition, offset in offsets.items():
            self._consumer.seek(TopicPartition(*partition), offset)

    def poll(self, limit: int, timeout: float) -> list[Batch]:
        with translated(f"read in group {self._kafka.group!r}"):
            fetched = self._consumer.poll(timeout * 1000, limit)
        if self._rebalances:
            if self._rebalances.failure:
                raise self._rebalances.failure
            self._resume_join()
            self.group_metadata()
        by_topic: dict[str, list[Any]] = defaultdict(list)
        for partition, records in fetched.items():
            by_topic[partition.topic] += records
        return [_batch(topic, records) for topic, records in by_topic.items()]

    def _resume_join(self) -> None:
        """If a poll times out in a join that new partitions began, the library forgets it and hangs."""
        coordinator = self._consumer._coordinator
        if coordinator.rejoining:
            coordinator.request_rejoin()

    def joined(self) -> bool:
        return self._member is not None

    def positions(self, partitions: Collection[Partition]) -> Offsets:
        with translated("find where to read"):
            found = {
                each: self._consumer.position(TopicPartition(*each), timeout_ms=0) for each in partitions
            }
        return {partition: offset for partition, offset in found.items() if offset is not None}

    def pause(self, partitions: Collection[Partition]) -> None:
        self._consumer.pause(*(TopicPartition(*partition) for partition in partitions))

    def commit(self, commits: Commits, *, wait: bool) -> None:
        if not commits:
            return
        with translated(f"commit offsets for group {self._kafka.group!r}"):
            if wait:
                self._consumer.commit(to_library(commits), timeout_ms=self._kafka.timeout_ms)
            else:
                self._consumer.commit_async(to_library(commits))

    def group_metadata(self) -> object:
        metadata = self._consumer.group_metadata()
        if self._member is None and metadata.generation_id > 0:
            self._member = metadata.member_id
        # A member that is dropped in mid-rebalance joins again under a new id and keeps its stale positions.
        if self._member not in (None, metadata.member_id):
            raise faults.evicted()
        return metadata

    def close(self) -> None:
        if self._rebalances:
            self._rebalances.closing = True
        deadlines.tidy_up(
            "leave the group", lambda: self._consumer.close(False, deadlines.CLOSE_SECONDS * 1000)
        )


class _Rebalances(AsyncConsumerRebalanceListener):  # type: ignore[misc]
    """Runs on the library's network thread, where a commit is awaited and an exception would be hidden."""

    def __init__(self, consumer: Any, listener: Listener) -> None:
        self._consumer = consumer
        self._listener = listener
        self.failure: Exception | None = None
        self.closing = False

    async def on_partitions_assigned(self, assigned: set[Any]) -> None:
        try:
            if not self.failure:
                starts = self._listener.assigned(sorted(map(Partition._make, assigned)))
                for partition, offset in starts.items():
                    self._consumer.seek(TopicPartition(*partition), offset)
        except Exception as error:
            self.failure = error

    async def on_partitions_revoked(self, revoked: set[Any]) -> None:
        if self.closing or self.failure:
            return
        try:
            if commits := self._listener.revoked(sorted(map(Partition._make, revoked))):
                await self._consumer.commit_async(to_library(commits))
        except KafkaError:
            pass  # The commit's callback reports it.
        except Exception as error:
            self.failure = error

    async def on_partitions_lost(self, lost: set[Any]) -> None:
        self.failure = faults.evicted()


def _batch(topic: str, records: list[Any]) -> Batch:
    columns: list[Any] = [list(map(column, records)) for column in _COLUMNS]
    batch = Batch(topic, *columns)
    if UNREADABLE in dict(chain.from_iterable(filter(None, batch.headers))):
        faults.log_unreadable_header(topic)
        batch.headers = [[each for each in some or () if each[0] != UNREADABLE] for some in batch.headers]
    return batch


def to_library(commits: Commits) -> dict[Any, Any]:
    # confluent-kafka reads metadata up to a null, and past its end if there is none.
    return {
        TopicPartition(*each): OffsetAndMetadata(offset, f"{metadata}\0", -1)
        for each, (offset, metadata) in commits.items()
    }


def _report_commit(_: object, outcome: object) -> None:
    if isinstance(outcome, Exception):
        faults.log_failed_commit(outcome)

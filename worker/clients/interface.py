"""All that Tingfeng asks of a Kafka client.

A method that talks to the cluster raises `PassingFault` for what may mend and `TingfengError` for what will
not, never the library's own exceptions, and never blocks without a limit.
"""

import base64
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from tingfeng.worker.clients.options import CLIENT_ID
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.faults import Feature
from tingfeng.worker.records import Batch, Headers


class Partition(NamedTuple):
    topic: str
    number: int

    def __str__(self) -> str:
        return f"{self.topic}/{self.number}"


Offsets = dict[Partition, int]
"""For each partition, the offset of the next record to read."""

EARLIEST = -2
LATEST = -1


class Commit(NamedTuple):
    offset: int
    metadata: str


Commits = dict[Partition, Commit]


class Member(NamedTuple):
    client_id: str
    host: str


def spell_topic_id(uuid: bytes) -> str:
    """As Kafka's own tools print it. Empty for the zeros that stand for no id."""
    return base64.urlsafe_b64encode(uuid).decode().rstrip("=") if any(uuid) else ""


class Listener(Protocol):
    """Hears of rebalances, while its consumer is inside `poll`. What it raises comes out of `poll`."""

    def assigned(self, partitions: list[Partition]) -> Offsets:
        """These are added to those already held. Return where to start those whose commit does not count."""

    def revoked(self, partitions: list[Partition]) -> Commits:
        """Return the offsets to commit before the partitions go to another member."""


class Consumer(Protocol):
    """Reads committed records only, and commits only when told to."""

    def subscribe(self, topics: Sequence[str], listener: Listener) -> None:
        """Join the group and rebalance cooperatively. If the group drops this member, `poll` raises."""

    def assign(self, offsets: Offsets) -> None:
        """Read from these offsets, and only these partitions, without joining the group."""

    def poll(self, limit: int, timeout: float) -> list[Batch]:
        """Return up to `limit` records, in one batch a topic. Block only while there is none."""

    def joined(self) -> bool:
        """Whether the group has accepted this member, with or without partitions."""

    def positions(self, partitions: Collection[Partition]) -> Offsets:
        """Where reading has got to, past transaction markers, if known. Does not block."""

    def pause(self, partitions: Collection[Partition]) -> None: ...

    def commit(self, commits: Commits, *, wait: bool) -> None:
        """Without `wait`, a failure is only logged."""

    def group_metadata(self) -> object:
        """What lets the broker refuse a transaction from a member that the group has dropped."""

    def close(self) -> None:
        """Leave the group, without committing or calling the listener."""


class Producer(Protocol):
    """Writes in order, waits for all replicas, and partitions keys as the Java client does."""

    def send(
        self,
        topic: str,
        keys: Sequence[bytes | None],
        values: Sequence[bytes | None],
        headers: Sequence[Headers | None],
    ) -> None:
        """Queue records. The queue has no bound, so flush before sending much more."""

    def flush(self) -> None:
        """Block until the broker has acknowledged all that was sent. Raise if it refused any of it."""

    def begin(self) -> None: ...

    def commit(self, commits: Commits, group_metadata: object) -> None:
        """Commit the open transaction with these offsets in it."""

    def close(self) -> None:
        """Drop what is unsent and abort an open transaction, as far as the broker can be reached."""


class Cluster(Protocol):
    """Questions about the cluster, which any thread may ask. Only `create_topic` changes anything."""

    def partitions(self, topic: str) -> dict[Partition, bool]:
        """Each partition and whether it has a leader. Empty if the topic does not exist."""

    def topic_ids(self, topics: Collection[str]) -> dict[str, str]:
        """Leaves out topics that do not exist. Before Kafka 2.8 every id is empty."""

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        """The offsets at `EARLIEST`, `LATEST` or a time in milliseconds (-1 where no record is that late).

        A `stable` end stops before the first open transaction.
        """

    def committed(self, group: str, partitions: Collection[Partition]) -> Commits:
        """Leaves out partitions for which the group has committed nothing."""

    def members(self, group: str) -> list[Member]:
        """Those in the group now, if the cluster will tell."""

    def fences_by_group(self) -> bool:
        """Whether the brokers refuse a transaction from a member that its group has dropped (KIP-447)."""

    def create_topic(self, topic: str, partitions: int, replicas: int | None) -> None:
        """With `options.REPLICAS` unless told, or one on each broker of a smaller cluster."""

    def size_limit(self, topic: str) -> int | None:
        """The topic's max.message.bytes, if the cluster will tell."""

    def close(self) -> None: ...


class Client(Protocol):
    """A library. Each has a package that provides these names."""

    SIZE_OPTION: str
    """The key in `[kafka.options]` that caps the size of a record."""

    WITHOUT: Mapping[Feature, tuple[str, object]]
    """The key in `[kafka.options]`, and its value, that turns each feature off."""

    def open_cluster(self, kafka: KafkaConfig) -> Cluster:
        """Connect and log in, or say why not."""

    def open_consumer(self, kafka: KafkaConfig, client_id: str = CLIENT_ID) -> Consumer: ...

    def open_producer(
        self, kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
    ) -> Producer:
        """`size_limits` has the largest write that each topic takes."""

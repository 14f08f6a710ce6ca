"""All that Tingfeng asks of a Kafka client.

A method that talks to the cluster raises `PassingFault` for what may mend and `TingfengError` for what will
not, never the library's own exceptions, and never blocks without a limit.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from tingfeng.worker.config.kafka import KafkaConfig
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


class Listener(Protocol):
    """Hears of rebalances, while its consumer is inside `poll`. What it raises comes out of `poll`."""

    def assigned(self, partitions: list[Partition]) -> None:
        """These are added to those already held."""

    def revoked(self, partitions: list[Partition]) -> Offsets:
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

    def commit(self, offsets: Offsets, *, wait: bool) -> None:
        """Without `wait`, a failure is only logged."""

    def group_metadata(self) -> object:
        """What lets the broker refuse a transaction from a member that the group has dropped."""

    def close(self) -> None:
        """Leave the group, without committing or calling the listener."""


class Producer(Protocol):
    """Writes idempotently, waits for all replicas, and partitions keys as the Java client does."""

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

    def commit(self, offsets: Offsets, group_metadata: object) -> None:
        """Commit the open transaction with these offsets in it."""

    def close(self) -> None:
        """Drop what is unsent and abort an open transaction, as far as the broker can be reached."""


class Cluster(Protocol):
    """Questions about the cluster. They change nothing, and any thread may ask them."""

    def partitions(self, topic: str) -> dict[Partition, bool]:
        """Each partition and whether it has a leader. Empty if the topic does not exist."""

    def offsets(self, partitions: Collection[Partition], at: int, *, stable: bool = False) -> Offsets:
        """The offsets at `EARLIEST`, `LATEST` or a time in milliseconds (-1 where no record is that late).

        A `stable` end stops before the first open transaction.
        """

    def committed(self, group: str, partitions: Collection[Partition]) -> Offsets:
        """Leaves out partitions for which the group has committed nothing."""

    def size_limit(self, topic: str) -> int | None:
        """The topic's max.message.bytes, if the cluster will tell."""

    def close(self) -> None: ...


class Client(Protocol):
    """A library. Each has a package that provides these names."""

    SIZE_OPTION: str
    """The key in `[kafka.options]` that caps the size of a record."""

    def open_cluster(self, kafka: KafkaConfig) -> Cluster:
        """Connect and log in, or say why not."""

    def open_consumer(self, kafka: KafkaConfig) -> Consumer: ...

    def open_producer(
        self, kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
    ) -> Producer:
        """`size_limits` has the largest write that each topic takes."""

"""The order of publishing, acknowledgement and commit. The delivery promise is this file."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tingfeng.worker.clients.interface import Commit, Commits, Consumer, Offsets, Partition, Producer
from tingfeng.worker.clients.producers import Producers
from tingfeng.worker.clients.size_limits import SizeLimits
from tingfeng.worker.records import Processed

COMMIT_SECONDS = 0.5
RECOMMIT_SECONDS = 5
IDLE_TRANSACTION_SECONDS = 0.1
TRANSACTION_BYTES = 12 << 20  # Of input. What is kept until the commit takes several times as much memory.


@dataclass(slots=True)
class Parcel:
    """All that some input gave rise to, and the offsets that may be committed once it is delivered."""

    offsets: Offsets = field(default_factory=dict)
    processed: list[tuple[str, Processed]] = field(default_factory=list)
    """With the name of the route that made each."""
    input_bytes: int = 0
    publish_seconds: float = 0


@dataclass
class Guarantee(ABC):
    """Publishes parcels in order. One is on its way while the caller prepares the next, and never more.

    After any exception, close it: what it held is read again from the committed offsets.
    """

    _consumer: Consumer
    _producer: Producer
    _limits: SizeLimits
    _metadata: Mapping[str, str]
    """For the commits of each topic."""
    _delivered: Callable[[Parcel], None]
    _in_flight: Parcel | None = None

    @property
    def waiting(self) -> bool:
        """Whether acknowledgements are due, so that the caller should not block on input."""
        return self._in_flight is not None

    def publish(self, parcel: Parcel) -> None:
        self._await_acknowledgement()
        started = time.perf_counter()
        for _, processed in parcel.processed:
            for outgoing in map(self._limits.fit, processed.outgoing):
                self._producer.send(outgoing.topic, outgoing.keys, outgoing.values, outgoing.headers)
            processed.outgoing = []  # The producer has them now, and a transaction keeps its parcels long.
        parcel.publish_seconds += time.perf_counter() - started
        self._in_flight = parcel

    def _await_acknowledgement(self) -> None:
        if parcel := self._in_flight:
            started = time.perf_counter()
            self._producer.flush()
            parcel.publish_seconds += time.perf_counter() - started
            self._in_flight = None
            self._acknowledged(parcel)

    def _deliver(self, parcel: Parcel) -> None:
        for _, processed in parcel.processed:
            processed.acknowledged()
        self._delivered(parcel)

    def _commits(self, offsets: Offsets) -> Commits:
        return {each: Commit(offset, self._metadata.get(each.topic, "")) for each, offset in offsets.items()}

    @abstractmethod
    def _acknowledged(self, parcel: Parcel) -> None: ...

    @abstractmethod
    def advance(self, *, idle: bool) -> None:
        """Commit if it is time to. When there is no input, wait for acknowledgements first."""

    @abstractmethod
    def settle(self, revoked: list[Partition]) -> Commits:
        """Deliver everything, forget the revoked partitions, and return the offsets still to be committed."""

    def close(self) -> None:
        self._producer.close()


@dataclass
class AtLeastOnce(Guarantee):
    """Commits an offset only after the broker has acknowledged all that came of the records before it."""

    _safe: Offsets = field(default_factory=dict)
    _last_commit: Offsets = field(default_factory=dict)
    _committed_at: float = 0

    def _acknowledged(self, parcel: Parcel) -> None:
        self._safe |= parcel.offsets
        self._deliver(parcel)

    def advance(self, *, idle: bool) -> None:
        if idle:
            self._await_acknowledgement()
        age = time.monotonic() - self._committed_at
        # Nobody waits for these commits, so one that failed is made good by repeating it.
        if age >= RECOMMIT_SECONDS or (age >= COMMIT_SECONDS and self._safe != self._last_commit):
            self._last_commit, self._committed_at = dict(self._safe), time.monotonic()
            self._consumer.commit(self._commits(self._safe), wait=False)

    def settle(self, revoked: list[Partition]) -> Commits:
        self._await_acknowledgement()
        offsets = self._safe
        self._safe = {partition: offset for partition, offset in offsets.items() if partition not in revoked}
        return self._commits(offsets)


@dataclass
class ExactlyOnce(Guarantee):
    """Results, alerts, dead letters and offsets go in one transaction, which spans several parcels."""

    _transaction: list[Parcel] = field(default_factory=list)
    _began_at: float = 0

    def publish(self, parcel: Parcel) -> None:
        if not self._transaction:
            self._producer.begin()
            self._began_at = time.monotonic()
        self._transaction.append(parcel)
        super().publish(parcel)

    def _acknowledged(self, parcel: Parcel) -> None:
        """Nothing counts as delivered until its transaction commits."""

    def advance(self, *, idle: bool) -> None:
        if idle:
            self._await_acknowledgement()
        due = time.monotonic() - self._began_at >= (IDLE_TRANSACTION_SECONDS if idle else COMMIT_SECONDS)
        if due or sum(parcel.input_bytes for parcel in self._transaction) >= TRANSACTION_BYTES:
            self.settle([])

    def settle(self, revoked: list[Partition]) -> Commits:
        if self._transaction:
            self._await_acknowledgement()
            offsets = {
                each: offset for parcel in self._transaction for each, offset in parcel.offsets.items()
            }
            self._producer.commit(self._commits(offsets), self._consumer.group_metadata())
            for parcel in self._transaction:
                self._deliver(parcel)
            self._transaction.clear()
        return {}


def open_guarantee(
    producers: Producers, consumer: Consumer, metadata: Mapping[str, str], delivered: Callable[[Parcel], None]
) -> Guarantee:
    kind = ExactlyOnce if producers.transactional_id else AtLeastOnce
    return kind(consumer, producers.open(), producers.limits, metadata, delivered)

"""How far a session has come in each partition. The loop writes it and the monitor reads it."""

import logging
from collections import Counter, deque
from typing import NamedTuple

from tingfeng.worker.clients.interface import Offsets, Partition
from tingfeng.worker.faults import Rewound
from tingfeng.worker.records import Batch

log = logging.getLogger("tingfeng.delivery")


class Skip(NamedTuple):
    """Offsets from `start` on that gave no record: transaction markers, compacted or deleted records."""

    partition: Partition
    start: int
    offsets: int


class Ledger:
    def __init__(self) -> None:
        self.joined_at: float | None = None
        self.assigned: frozenset[Partition] = frozenset()
        self.started: Offsets = {}
        self.read: Offsets = {}
        self.delivered: Offsets = {}
        self.skips: deque[Skip] = deque(maxlen=100_000)
        self.topic_ids: dict[str, str] = {}
        self.rewound: Rewound | None = None
        """The monitor's one entry: that these offsets no longer fit the cluster, for the loop to raise."""

    def assign(self, partitions: list[Partition], committed: Offsets) -> None:
        for offsets in (self.started, self.read, self.delivered):
            offsets.update(committed)
        self.assigned = self.assigned.union(partitions)

    def revoke(self, partitions: list[Partition]) -> None:
        self.assigned = self.assigned.difference(partitions)
        for offsets in (self.started, self.read, self.delivered):
            for partition in partitions:
                offsets.pop(partition, None)

    def note_batch(self, batch: Batch) -> Offsets:
        """Return the offsets that follow the batch."""
        counts = Counter(batch.partitions)
        last = dict(zip(batch.partitions, batch.offsets, strict=True))
        following = {Partition(batch.topic, number): offset + 1 for number, offset in last.items()}
        for partition, offset in following.items():
            self._move(partition, offset, counts[partition.number])
        return following

    def note_positions(self, positions: Offsets) -> Offsets:
        """Return the positions that have moved on without a record."""
        moved = {each: offset for each, offset in positions.items() if offset > self.read.get(each, -1)}
        for partition, offset in moved.items():
            self._move(partition, offset, 0)
        return moved

    def _move(self, partition: Partition, offset: int, records: int) -> None:
        start = self.read.get(partition, offset)
        if records and offset <= self.read.get(partition, -1):
            log.warning("%s has lost records, and is read again from its start", partition)
        if offset - start > records:
            self.skips.append(Skip(partition, start, offset - start - records))
        self.read[partition] = offset

"""Which rules have fired for which live calls: a route's only state."""

from collections import OrderedDict
from typing import NamedTuple

from tingfeng.worker.records import Batch

MAX_ENTRIES = 100_000
LIFETIME_MS = 3_600_000


class _Firing(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int


class Fired:
    """Forgetting only ever repeats an alert under the same id, so every doubt is settled by forgetting.

    An alert is noted before the broker acknowledges it, so that the next batch does not repeat it. That
    cannot lose it: without an acknowledgement its record is read again, and `rewind` then forgets it.
    Time is the records' own, so a backlog gives the same alerts as live traffic.
    """

    def __init__(self) -> None:
        self._firings: OrderedDict[bytes, _Firing] = OrderedDict()
        self._latest_offsets: dict[tuple[str, int], int] = {}

    def rewind(self, batch: Batch) -> None:
        """Forget what was fired by records that are now being read again."""
        first_offsets = dict(zip(reversed(batch.partitions), reversed(batch.offsets), strict=True))
        for partition, first in first_offsets.items():
            place = batch.topic, partition
            if first <= self._latest_offsets.get(place, -1):
                for key, firing in list(self._firings.items()):
                    if (firing.topic, firing.partition) == place and firing.offset >= first:
                        del self._firings[key]
                self._latest_offsets[place] = first - 1

    def add(self, key: bytes, batch: Batch, row: int) -> bool:
        """Note that a row fires the rule and call named by `key`. False if that is old news."""
        firing = _Firing(batch.topic, batch.partitions[row], batch.offsets[row], batch.timestamps[row])
        firings = self._firings
        if key in firings and abs(firing.timestamp - firings[key].timestamp) < LIFETIME_MS:
            return False
        firings[key] = firing
        firings.move_to_end(key)
        place = firing.topic, firing.partition
        self._latest_offsets[place] = max(firing.offset, self._latest_offsets.get(place, -1))

        expired = firing.timestamp - LIFETIME_MS
        while len(firings) > MAX_ENTRIES or next(iter(firings.values())).timestamp <= expired:
            firings.popitem(last=False)
        return True

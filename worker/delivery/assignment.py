"""Where a session starts in each partition that it is given, and whether its topics are still the same."""

import logging
import time

from tingfeng.worker import faults
from tingfeng.worker.clients.interface import Offsets, Partition
from tingfeng.worker.delivery.group import Group
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.delivery.progress import Stamp, read_progress, was_recreated

log = logging.getLogger("tingfeng.delivery")

CONFIRM_SECONDS = 0.25  # Too short to delete a topic, create it, fill it and fetch from it.


class Assignment:
    """A session knows one id for each topic. When that changes, it raises `Rewound` and the session ends."""

    def __init__(self, group: Group, ledger: Ledger) -> None:
        self._cluster = group.cluster
        self._group = group
        self._ledger = ledger
        self._confirmed_at = 0.0
        self._is_admitted = False
        self._restarted: set[Partition] = set()
        self.metadata: dict[str, str] = {}
        """For the commits of each topic."""

    def add(self, partitions: list[Partition]) -> Offsets:
        """Return where to start those whose commit does not count."""
        ids = self._confirm({each.topic for each in partitions})
        for topic in sorted({each.topic for each in partitions}.difference(self.metadata)):
            if topic not in ids:
                raise faults.Rewound(f"topic {topic!r} was deleted as it was assigned")
            self._ledger.topic_ids[topic] = ids[topic]
            self.metadata[topic] = Stamp(ids[topic], self._group.routes[topic]).encode()
        progress = read_progress(self._cluster, self._group.name, partitions)
        if not self._is_admitted:
            self._group.confirm()
            self._is_admitted = True
        for cause in progress.void.values():
            log.warning("%s", cause)
        starts = dict.fromkeys(progress.void, 0)
        self._restarted.update(starts)
        self._ledger.assign(partitions, progress.offsets | starts)
        return starts

    def corrections(self) -> Offsets:
        """Offsets to commit over those that did not count, even if no record comes."""
        restarted, self._restarted = self._restarted & self._ledger.assigned, set()
        return {each: self._ledger.read[each] for each in restarted}

    def topic_id(self, topic: str) -> str:
        """Of records that were just polled. The clients go on from their old place in a recreated topic."""
        known = self._ledger.topic_ids.get(topic, "")
        if known and time.monotonic() - self._confirmed_at > CONFIRM_SECONDS:
            self._confirm(set())
        return known

    def _confirm(self, more: set[str]) -> dict[str, str]:
        ids = self._cluster.topic_ids(more.union(self._ledger.topic_ids))
        self._confirmed_at = time.monotonic()
        for topic, known in self._ledger.topic_ids.items():
            if was_recreated(topic, known, ids):
                raise faults.recreated(topic)
        return ids

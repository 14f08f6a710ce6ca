"""From polled batches to a parcel: runs the routes, and pauses a topic that has turned bad as a whole."""

import logging
import time
from collections.abc import Sequence

from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.batch_size import BatchSize
from tingfeng.worker.delivery.guarantees import Parcel
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.route import Route

log = logging.getLogger("tingfeng.delivery")


class Breaker:
    """Counts one route's dead letters in a row on one topic. A limit of 0 never trips."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._run = 0

    def trips_at(self, dead_rows: Sequence[int], batch_size: int) -> int | None:
        """If a run of bad records reaches the limit in this batch, the first of its rows here."""
        if not self._limit:
            return None
        previous = -1
        for row in dead_rows:
            self._run = self._run + 1 if row == previous + 1 else 1
            if self._run >= self._limit:
                return max(0, row + 1 - self._run)
            previous = row
        if previous != batch_size - 1:
            self._run = 0
        return None


class Packer:
    def __init__(
        self, config: Config, routes: Sequence[Route], ledger: Ledger, health: Health, metrics: Metrics
    ) -> None:
        self._bad_limit = config.health.pause_after_bad_records
        self._ledger = ledger
        self._health = health
        self._metrics = metrics
        self._readers = {
            topic: [(route, Breaker(self._bad_limit)) for route in routes if topic in route.config.input]
            for topic in config.inputs
        }
        self.size = BatchSize()

    def pack(self, batches: list[Batch]) -> Parcel:
        parcel, cpu, wall = Parcel(), time.thread_time(), time.monotonic()
        for batch in map(self._still_assigned, batches):
            if batch.offsets and batch.topic not in self._health.paused:
                self._process(batch, parcel)
        records = sum(len(batch.offsets) for batch in batches)
        self.size.observe(records, parcel.input_bytes, time.thread_time() - cpu, time.monotonic() - wall)
        return parcel

    def _process(self, batch: Batch, parcel: Parcel) -> None:
        made, bad_from = [], len(batch.offsets)
        for route, breaker in self._readers[batch.topic]:
            processed = route.process(batch)
            made.append((route.config.name, processed))
            if (row := breaker.trips_at(processed.dead_rows, len(batch.offsets))) is not None:
                bad_from = min(bad_from, row)
                self._pause(batch.topic, route)
        if bad_from < len(batch.offsets):
            if bad_from == 0:
                return
            batch = batch.take(range(bad_from))
            made = [(route.config.name, route.process(batch)) for route, _ in self._readers[batch.topic]]
        parcel.processed += made
        parcel.offsets |= self._ledger.note_batch(batch)
        parcel.input_bytes += sum(map(len, filter(None, batch.values)))

    def _still_assigned(self, batch: Batch) -> Batch:
        """A rebalance in the middle of a poll can take away partitions whose records it then returns."""
        held = {partition.number for partition in self._ledger.assigned if partition.topic == batch.topic}
        if held.issuperset(batch.partitions):
            return batch
        return batch.take([row for row, number in enumerate(batch.partitions) if number in held])

    def _pause(self, topic: str, route: Route) -> None:
        reason = (
            f"topic {topic!r} is paused: route {route.config.name!r} met {self._bad_limit} bad records in a "
            "row. `tingfeng check` shows why. Fix the route or raise `health.pause_after_bad_records`, "
            "then restart"
        )
        log.error(reason)
        self._health.paused |= {topic: reason}
        self._metrics.topic_paused.labels(topic).set(1)

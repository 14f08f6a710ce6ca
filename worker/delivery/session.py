"""One spell of membership in the group: read, process, publish, commit, until a stop or a fault."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.deadlines import persistently
from tingfeng.worker.clients.interface import Cluster, Offsets, Partition
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.batch_size import BatchSize
from tingfeng.worker.delivery.breaker import Breaker
from tingfeng.worker.delivery.guarantees import Guarantor, Parcel
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.faults import PassingFault
from tingfeng.worker.memory import release_freed_memory
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.route import Route

log = logging.getLogger("tingfeng.delivery")

IDLE_POLL_SECONDS = 0.1
CHORES_SECONDS = 0.5
RELEASE_SECONDS = 10


class Session:
    """Keeps nothing that a fault could leave half done: after one, a new session takes over."""

    def __init__(
        self, config: Config, routes: Sequence[Route], cluster: Cluster, health: Health, metrics: Metrics
    ) -> None:
        self._config = config
        self._routes = routes
        self._cluster = cluster
        self._health = health
        self._metrics = metrics
        self._size = BatchSize()
        self._released_at = time.monotonic()
        self._readers = {
            topic: [
                (route, Breaker(config.health.pause_after_bad_records))
                for route in routes
                if topic in route.config.input
            ]
            for topic in config.inputs
        }
        self.ledger = Ledger()

    def run(self, guarantor: Guarantor, stop: threading.Event) -> None:
        kafka = self._config.kafka
        with (
            closing(client_for(kafka).open_consumer(kafka)) as self._consumer,
            closing(guarantor.open(self._consumer, self._delivered)) as self._guarantee,
        ):
            self._consumer.subscribe(self._config.inputs, self)
            chores_due = 0.0
            while not stop.is_set():
                self._step()
                if time.monotonic() >= chores_due:
                    self._do_chores()
                    chores_due = time.monotonic() + CHORES_SECONDS
            self._guarantee.settle([])
            persistently(kafka.query_seconds, self._commit_last)

    def _commit_last(self, timeout: float) -> None:
        try:
            self._consumer.commit(self._guarantee.settle([]), wait=True)
        except PassingFault:
            # A rebalance refuses commits and only ends inside a poll. What that reads is left uncommitted.
            self._consumer.poll(1, timeout)
            raise

    def _step(self) -> None:
        started, limit = time.monotonic(), self._size.records
        batches = self._consumer.poll(limit, 0 if self._guarantee.waiting else IDLE_POLL_SECONDS)
        records = sum(len(batch.offsets) for batch in batches)
        if batches and (parcel := self._pack(batches, records)).offsets:
            self._guarantee.publish(parcel)
        self._guarantee.advance(idle=not batches)
        if records < limit:
            self._health.caught_up_seconds += time.monotonic() - started

    def _pack(self, batches: list[Batch], records: int) -> Parcel:
        parcel, cpu, wall = Parcel(), time.thread_time(), time.monotonic()
        for batch in batches:
            self._process(batch, parcel)
        self._size.observe(records, parcel.input_bytes, time.thread_time() - cpu, time.monotonic() - wall)
        return parcel

    def _process(self, batch: Batch, parcel: Parcel) -> None:
        if batch.topic in self._health.paused:
            self._pause_partitions()
            return
        batch = self._still_assigned(batch)
        if not batch.offsets:
            return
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
        parcel.offsets |= self.ledger.note_batch(batch)
        parcel.input_bytes += sum(map(len, filter(None, batch.values)))

    def _still_assigned(self, batch: Batch) -> Batch:
        """A rebalance in the middle of a poll can take away partitions whose records it then returns."""
        held = {partition.number for partition in self.ledger.assigned if partition.topic == batch.topic}
        if held.issuperset(batch.partitions):
            return batch
        return batch.take([row for row, number in enumerate(batch.partitions) if number in held])

    def _pause(self, topic: str, route: Route) -> None:
        reason = (
            f"topic {topic!r} is paused: route {route.config.name!r} met "
            f"{self._config.health.pause_after_bad_records} bad records in a row. "
            "`tingfeng check` shows why. Fix the route or raise `health.pause_after_bad_records`, "
            "then restart"
        )
        log.error(reason)
        self._health.paused |= {topic: reason}
        self._metrics.topic_paused.labels(topic).set(1)
        self._pause_partitions()

    def _pause_partitions(self) -> None:
        self._consumer.pause([each for each in self.ledger.assigned if each.topic in self._health.paused])

    def _do_chores(self) -> None:
        self._health.beat()
        if not self.ledger.joined_at and self._consumer.joined():
            self.ledger.joined_at = time.monotonic()
        for route in self._routes:
            route.refresh()
        if time.monotonic() - self._released_at >= RELEASE_SECONDS:
            release_freed_memory()
            self._released_at = time.monotonic()
        # Committing past transaction markers and aborted records is what lets the group's lag reach zero.
        reading = [each for each in self.ledger.assigned if each.topic not in self._health.paused]
        if moved := self.ledger.note_positions(self._consumer.positions(reading)):
            self._guarantee.publish(Parcel(moved))

    def _delivered(self, parcel: Parcel) -> None:
        self.ledger.delivered.update(parcel.offsets)
        for route, _ in parcel.processed:
            self._metrics.stage_seconds.labels(route, "publish").observe(parcel.publish_seconds)

    def assigned(self, partitions: list[Partition]) -> None:
        committed: Offsets = {}
        with suppress(PassingFault):  # They are for the monitor only; the consumer fetches its own.
            committed = self._cluster.committed(self._config.kafka.group, partitions)
        self.ledger.assign(partitions, committed)
        if partitions:
            log.info("assigned %s", ", ".join(map(str, partitions)))

    def revoked(self, partitions: list[Partition]) -> Offsets:
        offsets = self._guarantee.settle(partitions)
        self.ledger.revoke(partitions)
        log.info("handing over %s", ", ".join(map(str, partitions)))
        return offsets

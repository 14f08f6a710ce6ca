"""One spell of membership in the group: read, process, publish, commit, until a stop or a fault."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.deadlines import persistently
from tingfeng.worker.clients.interface import Commits, Offsets, Partition
from tingfeng.worker.clients.producers import Producers
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.assignment import Assignment
from tingfeng.worker.delivery.group import Group
from tingfeng.worker.delivery.guarantees import Parcel, open_guarantee
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.delivery.packer import Packer
from tingfeng.worker.faults import PassingFault, Rewound
from tingfeng.worker.memory import release_freed_memory
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.routes.route import Route

log = logging.getLogger("tingfeng.delivery")

IDLE_POLL_SECONDS = 0.1
CHORES_SECONDS = 0.5
RELEASE_SECONDS = 10
LEAVING_SECONDS = 5  # For a last commit, or for a join to finish.


class Session:
    """Keeps nothing that a fault could leave half done: after one, a new session takes over."""

    def __init__(
        self, config: Config, routes: Sequence[Route], group: Group, health: Health, metrics: Metrics
    ) -> None:
        self._config = config
        self._routes = routes
        self._client_id = group.client_id
        self._health = health
        self._metrics = metrics
        self._released_at = time.monotonic()
        self.ledger = Ledger()
        self._assignment = Assignment(group, self.ledger)
        self._packer = Packer(config, routes, self.ledger, health, metrics)

    def run(self, producers: Producers, stop: threading.Event) -> None:
        kafka = self._config.kafka
        with ExitStack() as clients:
            self._consumer = client_for(kafka).open_consumer(kafka, self._client_id)
            clients.enter_context(closing(self._consumer))
            with self._health.awaiting(kafka.publish_seconds):
                guarantee = open_guarantee(
                    producers, self._consumer, self._assignment.metadata, self._delivered
                )
            self._guarantee = clients.enter_context(closing(guarantee))
            if not stop.is_set():
                self._consumer.subscribe(self._config.inputs, self)
                self._loop(stop)
                self._leave()

    def _loop(self, stop: threading.Event) -> None:
        chores_due = 0.0
        try:
            while not stop.is_set():
                self._step()
                if time.monotonic() >= chores_due:
                    self._do_chores()
                    chores_due = time.monotonic() + CHORES_SECONDS
        except Rewound:
            # The results of a deleted topic's last records cannot be made again.
            with suppress(PassingFault):
                self._consumer.commit(self._settle([]), wait=True)
            raise

    def _step(self) -> None:
        started, limit = time.monotonic(), self._packer.size.records
        batches = self._consumer.poll(limit, 0 if self._guarantee.waiting else IDLE_POLL_SECONDS)
        for batch in batches:
            batch.topic_id = self._assignment.topic_id(batch.topic)
        self._publish(self._packer.pack(batches) if batches else Parcel(), idle=not batches)
        if any(batch.topic in self._health.paused for batch in batches):
            self._consumer.pause([each for each in self.ledger.assigned if each.topic in self._health.paused])
        if sum(len(batch.offsets) for batch in batches) < limit:
            self._health.caught_up_seconds += time.monotonic() - started

    def _publish(self, parcel: Parcel, *, idle: bool) -> None:
        with self._health.awaiting(self._config.kafka.publish_seconds):
            if parcel.offsets:
                self._guarantee.publish(parcel)
            self._guarantee.advance(idle=idle)

    def _settle(self, revoked: list[Partition]) -> Commits:
        with self._health.awaiting(self._config.kafka.publish_seconds):
            return self._guarantee.settle(revoked)

    def _do_chores(self) -> None:
        self._health.beat()
        if self.ledger.rewound:
            raise self.ledger.rewound
        if not self.ledger.joined_at and self._consumer.joined():
            self.ledger.joined_at = time.monotonic()
        for route in self._routes:
            route.refresh()
        if time.monotonic() - self._released_at >= RELEASE_SECONDS:
            release_freed_memory()
            self._released_at = time.monotonic()
        # Committing past transaction markers and aborted records is what lets the group's lag reach zero.
        reading = [each for each in self.ledger.assigned if each.topic not in self._health.paused]
        moved = self.ledger.note_positions(self._consumer.positions(reading))
        if offsets := moved | self._assignment.corrections():
            self._publish(Parcel(offsets), idle=False)

    def _leave(self) -> None:
        """A member that closes in mid-join cannot say that it leaves, and holds up the others' commits."""
        self._settle([])
        persistently(LEAVING_SECONDS, self._commit_last)
        deadline = time.monotonic() + LEAVING_SECONDS
        with suppress(PassingFault):
            while not self._consumer.joined() and not self._health.outage and time.monotonic() < deadline:
                self._consumer.poll(1, IDLE_POLL_SECONDS)

    def _commit_last(self, timeout: float) -> None:
        try:
            self._consumer.commit(self._settle([]), wait=True)
        except PassingFault:
            # A rebalance refuses commits and only ends inside a poll. What that reads is left uncommitted.
            self._consumer.poll(1, timeout)
            raise

    def _delivered(self, parcel: Parcel) -> None:
        self.ledger.delivered.update(parcel.offsets)
        for route, _ in parcel.processed:
            self._metrics.stage_seconds.labels(route, "publish").observe(parcel.publish_seconds)

    def assigned(self, partitions: list[Partition]) -> Offsets:
        starts = self._assignment.add(partitions)
        if partitions:
            log.info("assigned %s", ", ".join(map(str, partitions)))
        return starts

    def revoked(self, partitions: list[Partition]) -> Commits:
        commits = self._settle(partitions)
        self.ledger.revoke(partitions)
        log.info("handing over %s", ", ".join(map(str, partitions)))
        return commits

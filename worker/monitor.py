"""Compares the loop's progress with the cluster's offsets, on its own thread, so a stuck loop still shows."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tingfeng.errors import TingfengError
from tingfeng.worker.clients.interface import EARLIEST, LATEST, Cluster, Offsets, Partition
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.ledger import Ledger, Skip
from tingfeng.worker.health import Health, Survey, Trouble
from tingfeng.worker.metrics import Metrics

log = logging.getLogger("tingfeng.monitor")

SURVEY_SECONDS = 1


class Monitor:
    def __init__(self, config: Config, cluster: Cluster, health: Health, metrics: Metrics) -> None:
        self._config = config
        self._cluster = cluster
        self._health = health
        self._metrics = metrics
        self._exported: set[Partition] = set()
        self._waiting: dict[
            Partition, tuple[int, float]
        ] = {}  # The offset that each waits at, and since when.
        self._aged_out_to: Offsets = {}
        self.ledger = Ledger()
        """The current session's."""

    @contextmanager
    def running(self) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(target=self._run, args=(done,), name="monitor", daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join(SURVEY_SECONDS)

    def _run(self, done: threading.Event) -> None:
        while not done.wait(SURVEY_SECONDS if self._health.survey.joined else SURVEY_SECONDS / 4):
            try:
                self._survey(self.ledger)
            except TingfengError as error:
                if not self._health.outage:
                    log.warning("%s", error)
                self._health.outage = Trouble.continuing(self._health.outage, str(error))
            except Exception:
                if not done.is_set():  # Else the cluster was closed under a survey that came late.
                    raise
            else:
                if self._health.outage:
                    log.info("Kafka answers again")
                self._health.outage = None

    def _survey(self, ledger: Ledger) -> None:
        fault, joined, assigned, delivered = (
            self._health.fault,
            ledger.joined,
            ledger.assigned,
            ledger.delivered.copy(),
        )
        self._drop_series(self._exported - assigned)
        topics = {topic: self._cluster.partitions(topic) for topic in self._config.inputs}
        led = [each for each in sorted(assigned) if topics[each.topic].get(each)]
        skips = [ledger.skips.popleft() for _ in range(len(ledger.skips))]
        starts, ends = self._cluster.offsets(led, EARLIEST), self._cluster.offsets(led, LATEST)
        positions = {each: max(delivered.get(each, 0), starts[each]) for each in led}
        lags = {each: max(0, ends[each] - positions[each]) for each in led}

        # A partition that retention has emptied gives no record from which the loop could notice a skip.
        emptied = [each for each in led if starts[each] == ends[each] > delivered.get(each, ends[each])]
        self._count_aged_out(skips + [Skip(each, delivered[each], ends[each]) for each in emptied], starts)

        problems = [
            f"topic {topic!r} does not exist" for topic, partitions in topics.items() if not partitions
        ]
        problems += [f"partition {each} has no leader" for each in sorted(assigned.difference(led))]
        for partition, lag in lags.items():
            stalled = self._stalled_seconds(partition, positions[partition], lag, ledger)
            self._exported.add(partition)
            self._metrics.consumer_lag.labels(*partition).set(lag)
            self._metrics.partition_stalled_seconds.labels(*partition).set(stalled)
            if stalled > self._config.health.stall_seconds and partition.topic not in self._health.paused:
                problems.append(f"partition {partition} is stuck at offset {positions[partition]}")
        for problem in problems:
            if problem not in self._health.survey.problems:
                log.warning("%s", problem)
        self._health.survey = Survey(joined, {str(each): lag for each, lag in lags.items()}, tuple(problems))

        behind = [each for each, lag in lags.items() if lag and each.topic not in self._health.paused]
        moving = all(positions[each] > max(ledger.started.get(each, 0), starts[each]) for each in behind)
        if fault and fault is self._health.fault and joined and moving:
            log.info("recovered")
            self._health.fault = None

    def _stalled_seconds(self, partition: Partition, position: int, lag: int, ledger: Ledger) -> float:
        if not lag or self._waiting.get(partition, (None,))[0] != position:
            self._waiting[partition] = (position, time.monotonic())
        # Behind a backlog a partition only waits its turn, so count until the loop last had time to spare.
        return max(0, ledger.caught_up_at - self._waiting[partition][1])

    def _count_aged_out(self, skips: list[Skip], starts: Offsets) -> None:
        for partition, skipped_from, skipped in skips:
            first, start = max(skipped_from, self._aged_out_to.get(partition, 0)), starts.get(partition, 0)
            if (gone := min(skipped, start - first)) > 0:
                self._aged_out_to[partition] = start
                self._metrics.offsets_aged_out.labels(partition.topic).inc(gone)
                log.error(
                    "%s: %d offsets before %d aged out of retention unread, and will never be labelled",
                    *(partition, gone, start),
                )

    def _drop_series(self, revoked: set[Partition]) -> None:
        for partition in revoked:
            self._metrics.consumer_lag.remove(*partition)
            self._metrics.partition_stalled_seconds.remove(*partition)
            del self._waiting[partition]
        self._exported -= revoked

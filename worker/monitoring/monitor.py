"""Compares the loop's progress with the cluster's offsets, on its own thread, so a stuck loop still shows."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tingfeng.worker import faults
from tingfeng.worker.clients.interface import EARLIEST, LATEST, Cluster, Offsets, Partition
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.ledger import Ledger, Skip
from tingfeng.worker.delivery.progress import was_recreated
from tingfeng.worker.monitoring.health import Health, Survey, Trouble
from tingfeng.worker.monitoring.metrics import Metrics

log = logging.getLogger("tingfeng.monitor")

SURVEY_SECONDS = 1
LATE_SECONDS = 3  # When the cluster has not answered by then, the lag is unknown.
HANDOVER_SECONDS = 5  # A member that has no partitions by then is a spare.


class Monitor:
    def __init__(self, config: Config, cluster: Cluster, health: Health, metrics: Metrics) -> None:
        self._config = config
        self._cluster = cluster
        self._health = health
        self._metrics = metrics
        self._waiting: dict[Partition, tuple[int, float]] = {}  # At which offset, and since when.
        self._aged_out_to: Offsets = {}
        self._output_ids: dict[str, str] = {}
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
            late = threading.Timer(LATE_SECONDS, self._forget_lag)
            late.daemon = True
            late.start()
            try:
                self._survey(self.ledger)
            except Exception as error:  # Whatever blinds the monitor must show, or health would go stale.
                self._forget_lag()
                if not self._health.outage and not done.is_set():
                    log.warning("%s", error)
                self._health.outage = Trouble.continuing(self._health.outage, str(error))
            else:
                if self._health.outage:
                    log.info("Kafka answers again")
                self._health.outage = None
            late.cancel()

    def _forget_lag(self) -> None:
        self._metrics.consumer_lag.clear()
        self._health.survey = replace(self._health.survey, lag={})

    def _survey(self, ledger: Ledger) -> None:
        # The loop moves on while the cluster is asked, so its side is taken first.
        fault, joined_at = self._health.fault, ledger.joined_at
        assigned, delivered = ledger.assigned, ledger.delivered.copy()
        known_ids = ledger.topic_ids.copy()
        skips = [ledger.skips.popleft() for _ in range(len(ledger.skips))]
        self._drop_series(self._waiting.keys() - assigned)

        topics = {topic: self._cluster.partitions(topic) for topic in self._config.inputs}
        led = [each for each in sorted(assigned) if topics[each.topic].get(each)]
        starts, ends = self._cluster.offsets(led, EARLIEST), self._cluster.offsets(led, LATEST)
        positions = {each: max(delivered.get(each, 0), starts.get(each, 0)) for each in sorted(assigned)}
        lags = {each: max(0, ends[each] - positions[each]) for each in led}

        ids = self._cluster.topic_ids([*self._config.inputs, *self._config.outputs])
        if rewound := _rewound(known_ids, ids, delivered, ends):
            ledger.rewound = rewound
            return

        # A partition that retention has emptied gives no record from which the loop could notice a skip.
        emptied = [each for each in led if starts[each] == ends[each] > delivered.get(each, ends[each])]
        self._count_aged_out(skips + [Skip(each, delivered[each], ends[each]) for each in emptied], starts)

        problems = [f"topic {topic!r} does not exist" for topic, found in topics.items() if not found]
        problems += self._deleted_outputs(ids)
        for partition, position in positions.items():
            if problem := self._watch(partition, position, lags.get(partition)):
                problems.append(problem)
        for problem in sorted(set(problems).difference(self._health.survey.problems)):
            log.warning("%s", problem)
        self._health.survey = Survey(
            bool(joined_at), {str(each): lag for each, lag in lags.items()}, tuple(problems)
        )

        behind = [each for each, lag in lags.items() if lag and each.topic not in self._health.paused]
        moving = all(positions[each] > max(ledger.started.get(each, 0), starts[each]) for each in behind)
        if fault and joined_at:
            self._clear_if_past(fault, time.monotonic() - joined_at, bool(assigned), moving)

    def _deleted_outputs(self, ids: dict[str, str]) -> list[str]:
        """An output that has never been there is no problem, since a cluster may create it on first use."""
        for topic, known in self._output_ids.items():
            if was_recreated(topic, known, ids):
                log.error("output topic %r was deleted and created again; what it held is gone", topic)
        self._output_ids |= {topic: ids[topic] for topic in self._config.outputs if topic in ids}
        return [f"output topic {topic!r} was deleted" for topic in self._output_ids if topic not in ids]

    def _clear_if_past(self, fault: Trouble, member_seconds: float, has_work: bool, moving: bool) -> None:
        """A fault is past once all that waited has moved, or the session has outlived any failing write."""
        progressed = moving if has_work else member_seconds > HANDOVER_SECONDS
        outlived = member_seconds > 2 * self._config.kafka.timeout_seconds
        if (progressed or outlived) and fault is self._health.fault:
            log.info("recovered")
            self._health.fault = None

    def _watch(self, partition: Partition, position: int, lag: int | None) -> str | None:
        """Export a partition's series and return its problem, if any. Without a leader its lag is unknown."""
        now = self._health.caught_up_seconds  # Behind a backlog, a partition only waits its turn.
        if lag == 0 or partition not in self._waiting or self._waiting[partition][0] != position:
            self._waiting[partition] = (position, now)
        stalled = now - self._waiting[partition][1]
        self._metrics.partition_stalled_seconds.labels(*partition).set(stalled)
        if lag is None:
            self._metrics.consumer_lag.remove(*partition)
            return f"partition {partition} has no leader"
        self._metrics.consumer_lag.labels(*partition).set(lag)
        if stalled > self._config.health.stall_seconds and partition.topic not in self._health.paused:
            return f"partition {partition} is stuck at offset {position}"
        return None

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


def _rewound(
    known_ids: dict[str, str], ids: dict[str, str], delivered: Offsets, ends: Offsets
) -> faults.Rewound | None:
    """A recreated topic that is still short gives the loop no record by which to notice it."""
    for topic, known in known_ids.items():
        if was_recreated(topic, known, ids):
            return faults.recreated(topic)
    for partition, end in ends.items():
        if end < delivered.get(partition, 0):
            return faults.Rewound(f"{partition} now ends at offset {end:,}, before what was read of it")
    return None

"""What a person wants to know of a worker, worked out from its metrics. It holds no message text."""

import time
from collections import deque
from threading import Lock

import msgspec

from tingfeng.models.results import NEUTRAL, STAGES
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.monitoring.page.snapshot import Snapshot

WINDOW_SECONDS = 10
"""Rates and latencies look this far back, or to the look before if that is longer ago."""
FRESH_SECONDS = 0.5
"""However many people watch, the metrics are read no more often than this."""


class Pace(msgspec.Struct):
    """Records a second, and seconds of latency, which are None while nothing comes."""

    rate: float
    p50: float | None
    p99: float | None


class Reject(msgspec.Struct):
    share: float
    expected: float | None


class RouteSummary(msgspec.Struct):
    """Counts and shares are since the worker started."""

    name: str
    model: str
    pace: Pace
    records: float
    decided: dict[str, float]
    """By stage, in the order that a message meets them. A model without a gate has no `hmm`."""
    labels: dict[str, float]
    """Of results with the status `labelled`."""
    rejects: dict[str, Reject]
    alerts: dict[str, float]
    mentions: dict[str, dict[str, float]]
    """By subject, then label."""


class Summary(msgspec.Struct):
    state: str
    problems: list[str]
    uptime: float
    pace: Pace
    lag: dict[str, float | None]
    """By assigned topic; None where it is unknown for any partition."""
    routes: list[RouteSummary]


class Summariser:
    """Safe from any thread. It costs nothing while nobody looks."""

    def __init__(self, metrics: Metrics, health: Health) -> None:
        self._registry = metrics.registry
        self._health = health
        self._snapshots = deque([Snapshot(self._registry)])
        self._started = self._snapshots[0].at
        self._lock = Lock()

    def summary(self, *, max_age: float = FRESH_SECONDS) -> Summary:
        with self._lock:
            snapshots = self._snapshots
            if time.monotonic() - snapshots[-1].at >= max_age:
                snapshots.append(Snapshot(self._registry))
            while len(snapshots) > 2 and snapshots[-1].at - snapshots[1].at >= WINDOW_SECONDS:
                snapshots.popleft()
            earlier, now = snapshots[0], snapshots[-1]
        report = self._health.report()
        return Summary(
            state=report.state,
            problems=report.problems,
            uptime=now.at - self._started,
            pace=_pace(now, earlier),
            lag=_lag(now),
            routes=[_route(now, earlier, route) for route in now.by("route", "records_total")],
        )


def _pace(now: Snapshot, earlier: Snapshot, **where: str) -> Pace:
    p50, p99 = (now.quantile(earlier, share, "latency_seconds", **where) for share in (0.5, 0.99))
    return Pace(now.rate(earlier, "records_total", **where), p50, p99)


def _lag(now: Snapshot) -> dict[str, float | None]:
    lag: dict[str, float | None] = dict(now.by("topic", "consumer_lag"))
    for topic in now.by("topic", "partition_stalled_seconds"):
        assigned = now.by("partition", "partition_stalled_seconds", topic=topic)
        if assigned.keys() - now.by("partition", "consumer_lag", topic=topic).keys():
            lag[topic] = None
    return lag


def _route(now: Snapshot, earlier: Snapshot, route: str) -> RouteSummary:
    records = now.total("records_total", route=route)
    stages = now.by("stage", "results_total", route=route)
    labels = now.by("label", "results_total", route=route, status="labelled")
    expected = now.by("reason", "expected_reject_rate", route=route)
    return RouteSummary(
        name=route,
        model=", ".join(now.by("model", "model_info", route=route)),
        pace=_pace(now, earlier, route=route),
        records=records,
        decided={stage: stages[stage] for stage in STAGES if stage in stages},
        labels=labels,
        rejects={
            reason: Reject(count / max(records, 1), expected.get(reason))
            for reason, count in now.by("reason", "rejects_total", route=route).items()
            if reason != "objective" or NEUTRAL in labels
        },
        alerts=now.by("rule", "alerts_total", route=route),
        mentions={
            subject: now.by("label", "mentions_total", route=route, subject=subject)
            for subject in now.by("subject", "mentions_total", route=route)
        },
    )

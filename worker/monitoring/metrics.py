"""Every metric that the worker exports. A test keeps docs/metrics.md in step with this file."""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

LATENCY_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 3600)
STAGE_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
CONFIDENCE_BUCKETS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)
SHARE_BUCKETS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1)


class ArrayHistogram(Collector):
    """Takes an array at once, for one route. The library's own costs more a record than the model does."""

    def __init__(
        self, name: str, documentation: str, buckets: Sequence[float], registry: CollectorRegistry
    ) -> None:
        self._name = name
        self._documentation = documentation
        self._bounds = np.array([*buckets, np.inf])
        self._counts: dict[str, NDArray[np.intp]] = {}
        self._sums: dict[str, float] = {}
        self._lock = Lock()
        registry.register(self)

    def start(self, route: str) -> None:
        """Export the route's series, at zero if it is new."""
        with self._lock:
            self._counts.setdefault(route, np.zeros(len(self._bounds), np.intp))
            self._sums.setdefault(route, 0.0)

    def observe(self, route: str, values: NDArray[np.floating]) -> None:
        counts = np.bincount(self._bounds.searchsorted(values), minlength=len(self._bounds))
        with self._lock:
            self._counts[route] += counts
            self._sums[route] += float(values.sum())

    def collect(self) -> Iterator[HistogramMetricFamily]:
        family = HistogramMetricFamily(self._name, self._documentation, labels=["route"])
        bounds = [floatToGoString(bound) for bound in self._bounds]  # type: ignore[no-untyped-call]
        with self._lock:
            for route, counts in self._counts.items():
                buckets = list(zip(bounds, counts.cumsum().tolist(), strict=True))
                family.add_metric([route], buckets, self._sums[route])
        yield family


class Metrics:
    """One worker's metrics, in a registry of their own. Label values never come from a record."""

    def __init__(self) -> None:
        # A `_created` twin of every series would double each scrape.
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)

        # Traffic
        self.records = self._counter("records", "Records read", "route")
        self.results = self._counter(
            "results", "Results acknowledged by the broker", "route", "status", "stage", "label"
        )
        self.rejects = self._counter("rejects", "Records that a stage declined, by reason", "route", "reason")
        self.dead_letters = self._counter("dead_letters", "Dead letters, by cause", "route", "reason")
        self.tombstones = self._counter("tombstones", "Tombstones passed on", "route")
        self.stand_ins = self._counter("stand_ins", "Records too large to publish with their body", "route")
        self.alerts = self._counter("alerts", "Alerts acknowledged by the broker", "route", "rule")
        self.mentions = self._counter(
            "mentions", "Results that mention a subject", "route", "subject", "label"
        )

        # Time
        self.latency_seconds = self._per_record(
            "latency_seconds", "From a record's timestamp to its result's acknowledgement", LATENCY_BUCKETS
        )
        self.stage_seconds = Histogram(
            "tingfeng_stage_seconds",
            "Time that one batch spends in a stage",
            ["route", "stage"],
            buckets=STAGE_BUCKETS,
            registry=self.registry,
        )

        # Model and drift
        self.model_info = self._gauge("model_info", "The model now serving", "route", "model")
        self.model_reload_failures = self._counter(
            "model_reload_failures", "Replacement model files that were refused", "route"
        )
        self.confidence = self._per_record("confidence", "Confidence of each result", CONFIDENCE_BUCKETS)
        self.unknown_term_share = self._per_record(
            "unknown_term_share", "Share of each text's terms that the model has never seen", SHARE_BUCKETS
        )
        self.expected_unknown_term_share = self._gauge(
            "expected_unknown_term_share", "Mean share of unknown terms in the model's validation", "route"
        )
        self.expected_reject_rate = self._gauge(
            "expected_reject_rate", "Share of texts rejected in the model's validation", "route", "reason"
        )

        # Delivery
        self.consumer_lag = self._gauge(
            "consumer_lag", "Records not yet committed, for assigned partitions", "topic", "partition"
        )
        self.partition_stalled_seconds = self._gauge(
            "partition_stalled_seconds",
            "Time spent lagging without progress",
            "topic",
            "partition",
        )
        self.topic_paused = self._gauge("topic_paused", "1 while a topic is paused for bad records", "topic")
        self.offsets_aged_out = self._counter(
            "offsets_aged_out", "Offsets that retention deleted before they were read", "topic"
        )

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"tingfeng_{name}_total", meaning, labels, registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"tingfeng_{name}", meaning, labels, registry=self.registry)

    def _per_record(self, name: str, meaning: str, buckets: tuple[float, ...]) -> ArrayHistogram:
        return ArrayHistogram(f"tingfeng_{name}", meaning, buckets, self.registry)

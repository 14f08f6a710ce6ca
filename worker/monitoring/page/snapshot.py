"""The metrics at one moment, and the arithmetic that Prometheus would do on them."""

import math
import time
from collections import defaultdict

import numpy as np
from prometheus_client import CollectorRegistry
from prometheus_client.samples import Sample


class Snapshot:
    """Metrics are named without their `tingfeng_` prefix."""

    def __init__(self, registry: CollectorRegistry) -> None:
        self.at = time.monotonic()
        self._samples: dict[str, list[Sample]] = defaultdict(list)
        for family in registry.collect():
            for sample in family.samples:
                self._samples[sample.name.removeprefix("tingfeng_")].append(sample)

    def by(self, label: str, metric: str, **where: str) -> dict[str, float]:
        """PromQL's `sum by (label) (metric{where})`."""
        sums: dict[str, float] = defaultdict(float)
        for sample in self._samples.get(metric, ()):
            if where.items() <= sample.labels.items():
                sums[sample.labels[label]] += sample.value
        return dict(sums)

    def total(self, metric: str, **where: str) -> float:
        return sum(self.by("route", metric, **where).values())

    def rate(self, earlier: "Snapshot", metric: str, **where: str) -> float:
        increase = self.total(metric, **where) - earlier.total(metric, **where)
        return increase / (self.at - earlier.at) if increase > 0 else 0.0

    def quantile(self, earlier: "Snapshot", share: float, histogram: str, **where: str) -> float | None:
        """As PromQL's `histogram_quantile`, of what was observed since `earlier`. None if nothing was."""
        now, before = (snapshot.by("le", f"{histogram}_bucket", **where) for snapshot in (self, earlier))
        counts = [0.0, *(count - before.get(bound, 0) for bound, count in now.items())]
        if not counts[-1]:
            return None
        bounds, rank = [0.0, *map(float, now)], share * counts[-1]
        bucket = int(np.searchsorted(counts, rank))
        if math.isinf(bounds[bucket]):
            return bounds[bucket - 1]
        return float(np.interp(rank, counts[bucket - 1 : bucket + 1], bounds[bucket - 1 : bucket + 1]))

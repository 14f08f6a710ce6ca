"""A Prometheus histogram that takes a whole array of observations at once."""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from prometheus_client import CollectorRegistry
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString


class ArrayHistogram(Collector):
    """One series a route. prometheus-client's own histogram would cost more a record than the model does."""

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

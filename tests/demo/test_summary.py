import time
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from tingfeng.cli.demo.lines import pace_line
from tingfeng.worker.config.settings import HealthConfig
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.metrics import LATENCY_BUCKETS, Metrics
from tingfeng.worker.monitoring.page.summary import Pace, Reject, Summariser


@pytest.fixture
def metrics():
    metrics = Metrics()
    for route in ("a", "b"):
        metrics.records.labels(route)
        metrics.latency_seconds.start(route)
    return metrics


@pytest.fixture
def after(metrics, monkeypatch):
    """`after(seconds)` moves the clock on and returns the summary."""
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    summariser = Summariser(metrics, Health(HealthConfig()))

    def after(seconds):
        now[0] += seconds
        return summariser.summary()

    return after


def test_a_worker_that_has_read_nothing(after):
    summary = after(0)
    assert (summary.state, summary.pace, summary.lag) == ("starting", Pace(0, None, None), {})


def test_a_worked_example(metrics, after):
    metrics.records.labels("a").inc(100)
    metrics.records.labels("b").inc(20)
    metrics.results.labels("a", "labelled", "svm", "negative").inc(15)
    metrics.results.labels("a", "uncertain", "svm", "positive").inc(10)
    metrics.results.labels("a", "labelled", "nb", "negative").inc(55)
    metrics.results.labels("a", "labelled", "hmm", "neutral").inc(20)
    metrics.rejects.labels("a", "low_margin").inc(25)
    metrics.rejects.labels("b", "objective")
    metrics.expected_reject_rate.labels("a", "low_margin").set(0.3)
    metrics.latency_seconds.observe("a", np.repeat([0.015, 0.07], [80, 20]))
    metrics.consumer_lag.labels("topic", 0).set(3)
    metrics.consumer_lag.labels("topic", 1).set(4)

    summary = after(4)
    first, second = summary.routes
    assert (summary.pace.rate, first.pace.rate, summary.lag) == (30, 25, {"topic": 7})
    assert (first.pace.p50, first.pace.p99) == pytest.approx((0.01 + 0.01 * 50 / 80, 0.05 + 0.05 * 19 / 20))
    assert list(first.decided.items()) == [("hmm", 20), ("nb", 55), ("svm", 25)]
    assert first.labels == {"negative": 70, "neutral": 20}
    assert first.rejects == {"low_margin": Reject(0.25, 0.3)}
    assert (second.pace.p50, second.rejects) == (None, {})


def test_the_pace_forgets_a_burst_and_the_counts_do_not(metrics, after):
    metrics.records.labels("a").inc(1000)
    metrics.latency_seconds.observe("a", np.array([1e6]))
    assert after(1).pace == Pace(1000, LATENCY_BUCKETS[-1], LATENCY_BUCKETS[-1])
    *_, summary = (after(1) for _ in range(11))
    assert (summary.pace, summary.routes[0].records) == (Pace(0, None, None), 1000)


@pytest.mark.parametrize("seed", range(10))
def test_a_percentile_is_in_the_bucket_of_the_true_one(metrics, after, seed):
    random = np.random.default_rng(seed)
    seconds = random.lognormal(-3, 2, random.integers(1, 500))
    metrics.latency_seconds.observe("a", seconds)
    pace = after(1).pace
    true = np.quantile(seconds, [0.5, 0.99], method="inverted_cdf")
    assert list(np.searchsorted(LATENCY_BUCKETS, [pace.p50, pace.p99])) == list(
        np.searchsorted(LATENCY_BUCKETS, true)
    )


def test_a_topics_lag_is_unknown_if_one_assigned_partitions_is(metrics, after):
    for topic, partition in product(("known", "partly", "unknown"), (0, 1)):
        metrics.partition_stalled_seconds.labels(topic, partition)
    for topic, partition in (("known", 0), ("known", 1), ("partly", 0)):
        metrics.consumer_lag.labels(topic, partition).set(2)
    assert after(1).lag == {"known": 4, "partly": None, "unknown": None}


@pytest.mark.parametrize(
    ("lag", "shown"), [({}, "unknown"), ({"a": 2, "b": None}, "unknown"), ({"a": 0}, "0")]
)
def test_the_terminal_shows_unknown_lag_as_unknown(after, lag, shown):
    assert pace_line(replace(after(0), lag=lag)).plain.endswith(f"Lag {shown}")

import re
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from prometheus_client import CollectorRegistry, Histogram

from tests.support.routes import BLAME, PRAISE, RunningRoute, batch_of
from tingfeng.worker.monitoring.metrics import ArrayHistogram, Metrics


def test_counts_agree_with_what_was_published():
    route = RunningRoute()
    texts = [PRAISE, BLAME, BLAME, "会议于周三在北京举行", "还行吧，就是有点慢", "不好不坏", "qzxv", ""]
    published = route.send(*texts, None, b"{bad", timestamp=int(time.time() * 1000) - 20_000)
    results = list(filter(None, published.results))

    outcomes = Counter((r["status"], r["stage"] or "", r["label"] or "") for r in results)
    for (status, stage, label), count in outcomes.items():
        assert route.metric("results_total", status=status, stage=stage, label=label) == count
    seen = Counter(r[field] for r in results for field in ("status", "stage"))
    seen["past nb"] = seen["svm"] + seen["net"]
    for reason, cause in {
        "objective": "hmm",
        "low_margin": "past nb",
        "uncertain": "uncertain",
        "empty": "empty",
    }.items():
        assert route.metric("rejects_total", reason=reason) == seen[cause]
    assert route.metric("rejects_total", reason="dead_letter") == 1
    assert route.metric("dead_letters_total", reason="invalid_json") == 1
    assert route.metric("records_total") == 10
    assert route.metric("confidence_sum") == pytest.approx(sum(r["confidence"] for r in results))
    assert route.metric("unknown_term_share_count") == 7
    assert [route.metric("latency_seconds_bucket", le=bound) for bound in ("10.0", "300.0")] == [0, 9]
    assert route.metric("stage_seconds_count", stage="decode") == 1
    assert route.metric("expected_reject_rate", reason="low_margin") > 0


def test_results_count_only_once_acknowledged():
    route = RunningRoute()
    processed = route.route.process(batch_of(""))
    assert route.metric("results_total", status="empty", stage="", label="") == 0
    processed.acknowledged()
    assert route.metric("results_total", status="empty", stage="", label="") == 1


def test_a_batch_of_only_bad_records():
    route = RunningRoute(explain=True, redact=True, calls="live", mentions={"a": ["b"]})
    assert [out.topic for out in route.send(b"{bad").outgoing] == ["out.dead"]
    assert route.metric("rejects_total", reason="dead_letter") == 1


def test_the_array_histogram_agrees_with_prometheus_clients():
    buckets, values = (0.1, 0.5, 1), np.random.default_rng(0).integers(0, 13, 500) / 10
    ours = ArrayHistogram("h", "", buckets, CollectorRegistry())
    theirs = Histogram("h", "", ["route"], buckets=buckets, registry=None)
    ours.start("r")
    for part in np.split(values, 2):
        ours.observe("r", part)
    for value in values:
        theirs.labels("r").observe(value)

    def samples(histogram):
        [family] = histogram.collect()
        return {(s.name, s.labels.get("le")): s.value for s in family.samples if s.name != "h_created"}

    assert samples(ours) == pytest.approx(samples(theirs))


def test_the_docs_list_exactly_the_metrics():
    page = (Path(__file__).parents[2] / "docs/metrics.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `(tingfeng_\w+)[^|]*\| (\w+) \|", page, re.MULTILINE))
    families = [family for family in Metrics().registry.collect() if family.name.startswith("tingfeng_")]
    assert documented == {(f.name + "_total" * (f.type == "counter"), f.type) for f in families}

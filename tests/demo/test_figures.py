"""The worker's page in Chromium, on metrics that the test sets."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, unreadable, visit
from tingfeng.models.results import STAGES
from tingfeng.worker.config.settings import HealthConfig, HttpConfig
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.http import HttpServer
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.monitoring.page import summary

pytestmark = pytest.mark.xdist_group("page")
expect.set_options(timeout=30_000)


@pytest.fixture
def metrics():
    return Metrics()


@pytest.fixture
def page(metrics):
    server = HttpServer(HttpConfig(listen="127.0.0.1:0"), metrics, Health(HealthConfig()))
    with server.serving(), chromium() as browser, visit(browser, server.url, width=PHONE) as seen:
        yield seen.page
    assert seen.errors == []


def test_lag_is_unknown_while_its_series_are_absent(metrics, page):
    metrics.consumer_lag.labels("comments", 0).set(7)
    expect(page.locator("#lag")).to_have_text("7")
    metrics.partition_stalled_seconds.labels("calls", 0)
    expect(page.locator("#lag-note")).to_have_text("comments 7 · calls unknown")
    expect(page.locator("#lag")).to_have_text("unknown")
    metrics.consumer_lag.clear()
    metrics.partition_stalled_seconds.clear()
    expect(page.locator("#lag-note")).to_have_text("no figure from Kafka")
    expect(page.locator("#lag")).to_have_text("unknown")


def test_every_stage_and_a_long_label_read_on_a_phone(metrics, page, monkeypatch):
    stages = list(dict.fromkeys([*STAGES, "net", "later"]))
    monkeypatch.setattr(summary, "STAGES", stages)
    metrics.records.labels("bank").inc(len(stages))
    for stage in stages:
        metrics.results.labels("bank", "labelled", stage, "balance_not_updated_after_cheque_deposit").inc()
    expect(page.locator(".funnel .name")).to_have_text([stage.upper() for stage in stages])
    expect(page.locator(".funnel small")).to_have_count(len(stages) - 1)
    assert unreadable(page) == []

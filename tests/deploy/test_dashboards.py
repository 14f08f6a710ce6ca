"""Every query of the Grafana dashboards, asked of a real Prometheus that scrapes a running worker."""

import json
import math
import re
import time

import pytest

from tests.support.prometheus import DEPLOY, prometheus
from tests.support.workers import WorkerThread, until
from tingfeng.cli.demo.traffic import samples
from tingfeng.worker.embedded import embedded_broker
from tingfeng.worker.topics import Topics

pytestmark = pytest.mark.xdist_group("dashboards")

DASHBOARDS = [json.loads(path.read_text()) for path in sorted(DEPLOY.glob("grafana/dashboards/*.json"))]
GRAFANA_FILLS_IN = {"$route": ".*", "$__rate_interval": "1m", "$__range": "1h"}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, embedded_broker() as address:
        patch.setenv("KAFKA_BOOTSTRAP_SERVERS", address)
        patch.setenv("TINGFENG_LISTEN", "127.0.0.1:0")
        running = WorkerThread(DEPLOY / "dashboards.toml", prepare=send_samples)
        try:
            with prometheus(tmp_path_factory.mktemp("prometheus"), running.url.partition("//")[2]) as ask:
                # A counter's increase shows only between scrapes, so the traffic follows the first one.
                until(lambda: values(ask, "tingfeng_records_total > 0"))
                send_samples(running.worker)
                yield ask
        finally:
            running.stop()


def send_samples(worker):
    with Topics(worker.config.kafka) as topics:
        for topic in worker.config.inputs:
            records = [b"{bad", *(json.dumps({"text": text}).encode() for text in samples(topic))]
            with topics.writer(topic) as write:
                write([None] * len(records), records)


def values(ask, query):
    for name, value in GRAFANA_FILLS_IN.items():
        query = query.replace(name, value)
    numbers = (float(series["value"][1]) for series in ask("query", query=query)["result"])
    return [number for number in numbers if math.isfinite(number)]


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
def test_every_query_of_every_panel_has_data(ask, dashboard):
    empty = [(panel["title"], target["expr"]) for panel in dashboard["panels"] for target in panel["targets"]]
    assert len(empty) >= len(dashboard["panels"]) > 10
    deadline = time.monotonic() + 30
    while empty and time.monotonic() < deadline:
        time.sleep(0.2)
        empty = [(title, query) for title, query in empty if not values(ask, query)]
    assert empty == []


def test_the_route_menu_lists_the_routes(ask):
    for dashboard in DASHBOARDS:
        (menu,) = (each for each in dashboard["templating"]["list"] if each["name"] == "route")
        metric, label = menu["query"].removeprefix("label_values(").removesuffix(")").split(", ")
        assert ask(f"label/{label}/values", **{"match[]": metric}) == ["calls", "comments"]


def test_every_rule_reads_series_that_exist_and_a_healthy_worker_fires_nothing(ask):
    rules = [rule for group in ask("rules")["groups"] for rule in group["rules"]]
    named = {name for rule in rules for name in re.findall(r"[\w:]*tingfeng_[\w:]+", rule["query"])}
    until(lambda: named <= set(ask("label/__name__/values")), 30)
    assert [alert for alert in ask("alerts")["alerts"] if alert["state"] == "firing"] == []

"""The page in Chromium: the demo's, with its stream and its box, and a plain worker's, without them."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from confluent_kafka import Producer
from playwright.sync_api import expect

from tests.support.browser import chromium, visit
from tests.support.loopback import request
from tests.support.workers import WorkerThread, until, write_config

pytestmark = pytest.mark.xdist_group("page")
expect.set_options(timeout=30_000)

JSON = {"Content-Type": "application/json"}
MESSAGE = b'{"topic": "comments", "text": "refused"}'


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    log = tmp_path_factory.mktemp("demo") / "output"
    command = [sys.executable, "-m", "tingfeng", "demo", "--stay"]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:

        def announced():
            assert process.poll() is None, log.read_text("utf-8")
            return re.search(r"Page +(\S+)/ .*\nKafka +(\S+) ", log.read_text("utf-8", "replace"))

        try:
            url, broker = until(announced, 240).groups()
            yield SimpleNamespace(url=url, broker=broker, output=lambda: log.read_text("utf-8", "replace"))
        finally:
            process.terminate()
    assert process.returncode == 0
    assert "Traceback" not in log.read_text("utf-8")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def produce(broker, topic, *values):
    with Producer({"bootstrap.servers": broker}) as producer:
        for value in values:
            producer.produce(topic, value)
        assert producer.flush(30) == 0


def test_a_typed_message_goes_through_kafka_and_stays_text(demo, browser):
    text = "😡😡<img src=x onerror=alert(1)> 电池起火了，太差了"
    with visit(browser, demo.url) as seen:
        page = seen.page
        page.get_by_label("Your message").fill(text)
        page.get_by_role("button", name="Send").click()
        reply = page.locator("#reply")
        expect(reply.locator("bdi")).to_have_text(text)
        expect(reply).to_contain_text(re.compile(r"alert: safety.*Kafka comments/\d/\d+"))
        expect(page.locator("#alerts-note")).to_contain_text(re.compile("safety [1-9]"))
        expect(page.locator("#stream mark").first).to_be_visible()

        (message,) = (
            m for m in json.loads(request(f"{demo.url}/stream")[1])["messages"] if m["text"] == text
        )
        phrases = sorted(message["result"]["evidence"]["phrases"], key=lambda phrase: phrase["start"])
        assert reply.locator("mark").all_text_contents() == [phrase["text"] for phrase in phrases] != []
        assert page.locator("img").count() == 0
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert seen.errors == []
    assert all(address.startswith(demo.url) for address in seen.requests)


def test_the_demo_serves_the_users_own_producer(demo):
    produce(demo.broker, "calls", b"not JSON", json.dumps({"text": "帮我查话费\x1b[2J[red]"}))
    produce(demo.broker, "alerts", b"not an alert")
    produce(demo.broker, "calls.labelled", b"not a result")
    until(lambda: "[yours] 帮我查话费 [2J[red]" in demo.output())
    dead = 'tingfeng_rejects_total{reason="dead_letter",route="calls"} 1.0'
    until(lambda: dead in request(f"{demo.url}/metrics")[1])


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/stream", None, {"Host": "other.example"}, 403),
        ("/stream", None, {"Host": "localhost.other.example"}, 403),
        ("/stream", None, {"Host": "localhost:8000"}, 200),
        ("/send", MESSAGE, JSON | {"Host": "other.example", "Origin": "http://other.example"}, 403),
        ("/send", MESSAGE, JSON | {"Origin": "http://other.example"}, 403),
        ("/send", MESSAGE, JSON | {"Origin": "null"}, 403),
        ("/send", MESSAGE, {"Content-Type": "text/plain"}, 415),
        ("/send", b"", JSON | {"Content-Length": "99999999"}, 413),
        ("/send", b"", JSON | {"Content-Length": "-1"}, 413),
        ("/send", b"[" * 5000, JSON, 400),
        ("/send", b'{"topic": "alerts", "text": "refused"}', JSON, 400),
        ("/send", json.dumps({"topic": "calls", "text": "x" * 501}), JSON, 400),
        ("/metrics", MESSAGE, JSON, 404),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_the_demo_refuses(demo, path, body, headers, status):
    assert request(demo.url + path, body, headers)[0] == status


def test_a_plain_workers_page_is_live_read_only_and_holds_no_text(demo, browser, tmp_path):
    route = {
        "name": "<b>shop</b>",
        "input": ["shop"],
        "output": "shop.labelled",
        "model": "starter:sentiment",
    }
    route |= {"mentions": {"courier": ["快递"]}}
    config = {"kafka": {"bootstrap_servers": demo.broker}, "routes": [route]}
    record = json.dumps({"text": "快递太慢了，非常失望，差评"})
    produce(demo.broker, "shop", record)
    worker = WorkerThread(write_config(tmp_path / "shop.toml", config))
    try:
        with visit(browser, worker.url) as seen:
            page = seen.page
            expect(page.locator(".route h2")).to_have_text("<b>shop</b>")
            expect(page.locator(".mentions b")).to_have_text("1")
            produce(demo.broker, "shop", record, record)
            expect(page.locator(".mentions b")).to_have_text("3")
            expect(page.locator(".labels .row").first).to_have_text("negative100%")
            expect(page.locator(".funnel .name")).to_have_text(["HMM", "NB", "SVM"])
            expect(page.locator("#latency")).to_have_text(re.compile(r"[\d.]+ m?s"))
            assert "快递" not in page.content() + worker.get("/summary")[1]
            assert page.locator("form").count() == 0
            assert worker.get("/stream")[0] == 404
            assert request(f"{worker.url}/send", b"", JSON)[0] == 501
            assert seen.errors == []

            worker.stop()
            expect(page.locator("#state")).to_have_text("unreachable")
    finally:
        worker.kill()

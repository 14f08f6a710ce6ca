"""The page in Chromium: the demo's, with its feed and its box, and a plain worker's, without them."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from confluent_kafka import Producer
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, unreadable, visit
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


def send(page, text, topic="comment"):
    page.get_by_label("Topic").select_option(label=topic)
    page.get_by_label("Your message").fill(text)
    page.get_by_role("button", name="Send").click()


def reply_to(page, text, topic="comment"):
    send(page, text, topic)
    reply = page.locator("#typed li").first
    expect(reply.locator("bdi")).to_have_text(text)
    return reply


@pytest.fixture
def page(demo, browser):
    """On a phone."""
    with visit(browser, demo.url, width=PHONE, has_touch=True) as seen:
        expect(seen.page.locator("#feed li").first).to_be_visible()
        yield seen.page
    assert [error for error in seen.errors if "Failed to load" not in error] == []


def test_a_typed_message_goes_through_kafka_and_stays_text(demo, browser):
    text = "😡😡<img src=x onerror=alert(1)> 电池起火了，太差了"
    with visit(browser, demo.url) as seen:
        page = seen.page
        send(page, text)
        reply = page.locator("#typed li").first
        expect(reply.locator("bdi")).to_have_text(text)
        expect(reply).to_contain_text(re.compile(r"alert: safety.*Kafka comments/\d/\d+"))
        expect(page.locator("#alerts-note")).to_contain_text(re.compile("safety [1-9]"))
        expect(page.locator("#feed mark").first).to_be_visible()

        (message,) = (m for m in json.loads(request(f"{demo.url}/feed")[1])["typed"] if m["text"] == text)
        phrases = sorted(message["result"]["evidence"]["phrases"], key=lambda phrase: phrase["start"])
        assert reply.locator("mark").all_text_contents() == [phrase["text"] for phrase in phrases] != []
        assert page.locator("img").count() == 0
    assert seen.errors == []
    assert all(address.startswith(demo.url) for address in seen.requests)


@pytest.mark.parametrize("length", [501, 600, 20_000])
def test_a_long_message_is_refused_with_the_limit_and_stays_in_the_box(page, length):
    text = "好" * (length - 2) + "起火"
    send(page, text)
    expect(page.locator("#note")).to_contain_text(f"{length:,} characters, and the demo takes up to 500")
    expect(page.get_by_label("Your message")).to_have_value(text)


def test_the_limit_counts_characters_and_the_last_of_them_is_heard(page):
    expect(reply_to(page, "😡" * 498 + "起火").locator(".fired")).to_have_text("起火")


def test_the_last_few_stay_whatever_else_passes(demo, page):
    texts = [f"第{number}条" for number in range(5)]
    for text in texts:
        reply_to(page, text)
    produce(demo.broker, "comments", *[b'{"text": "flood"}'] * 150)
    until(lambda: demo.output().count("flood") == 150)
    page.reload()
    expect(page.locator("#typed bdi")).to_have_text(texts[:0:-1])


def test_a_double_click_and_a_further_enter_send_once(page):
    held = []
    page.route("**/send", lambda route: held.append(route))
    page.get_by_label("Your message").fill("只发一次")
    page.get_by_role("button", name="Send").dblclick()
    page.get_by_label("Your message").press("Enter")
    page.wait_for_event("response")  # A poll, by which time any second post has been seen.
    (post,) = held
    post.continue_()
    expect(page.locator("#typed bdi").first).to_have_text("只发一次")


def test_a_tap_or_the_pointer_pauses_the_feed_and_it_says_so(page):
    feed, state = page.locator("#feed"), page.locator("#feed-state")
    for pause, resume in (
        (feed.tap, page.get_by_role("button", name="Resume").tap),
        (feed.hover, state.hover),
    ):
        pause()
        expect(state).to_contain_text("Paused")
        shown = feed.text_content()
        for _ in range(3):
            page.wait_for_event("response", lambda response: response.url.endswith("/feed"))
        assert feed.text_content() == shown
        resume()
        expect(state).not_to_contain_text("Paused")
        expect(feed).not_to_have_text(shown)


def test_the_word_that_the_demo_has_ended_clears_when_it_is_back(page):
    page.route("**/*", lambda route: route.abort())
    expect(page.locator("#state")).to_have_text("unreachable")
    send(page, "还在吗")
    expect(page.locator("#note")).to_contain_text("has ended")
    page.unroute_all()
    expect(page.locator("#note")).to_be_empty()
    expect(page.get_by_label("Your message")).to_have_value("还在吗")


@pytest.mark.parametrize(
    ("topic", "text", "explanation", "fired"),
    [
        ("comment", "https://example.com/a", "Nothing to judge", ""),
        ("call", "ξψ", "“?” marks a guess", ""),
        (
            "comment",
            "It CAUGHT FIRE, awful",
            "“safety” published an alert, because it holds “caught fire”",
            "CAUGHT FIRE",
        ),
        ("call", "客服：您好\n客户：我要投訴", "because it holds “投诉”", "投訴"),
        ("call", "我要打一二三一五", "because it holds “12315”", "一二三一五"),
        ("call", "我不是要投诉", "marked as denied", "投诉"),
        ("call", "我要销户，这个号码不用了", "because it is labelled cancel_service", ""),
    ],
)
def test_a_result_is_explained_in_place(page, topic, text, explanation, fired):
    reply = reply_to(page, text, topic)
    expect(reply).to_contain_text(explanation)
    assert "".join(reply.locator(".fired").all_text_contents()) == fired


def test_it_reads_on_a_phone(page):
    expect(page.locator(".rejects .row", has_text="low margin").first).to_contain_text("passed on")
    assert page.get_by_label("Your message").bounding_box()["width"] > 300
    assert unreadable(page, but="bdi") == []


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
        ("/feed", None, {"Host": "other.example"}, 403),
        ("/feed", None, {"Host": "localhost.other.example"}, 403),
        ("/feed", None, {"Host": "localhost:8000"}, 200),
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
            expect(page.locator(".funnel .name")).to_contain_text(["HMM", "NB", "SVM"])
            expect(page.locator("#latency")).to_have_text(re.compile(r"[\d.]+ m?s"))
            assert "快递" not in page.content() + worker.get("/summary")[1]
            assert page.locator("form").count() == 0
            assert worker.get("/feed")[0] == 404
            assert request(f"{worker.url}/send", b"", JSON)[0] == 501
            assert seen.errors == []

            worker.stop()
            expect(page.locator("#state")).to_have_text("unreachable")
    finally:
        worker.kill()

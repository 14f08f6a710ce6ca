import json

import pytest

from tests.support.routes import BLAME, PRAISE, RunningRoute, as_value
from tingfeng.worker.routes.publish.dead_letters import DeadLetter, original_headers
from tingfeng.worker.routes.publish.results import Origin, origin

TRACE = [("trace", b"t1"), ("flag", None)]


@pytest.fixture(scope="module")
def route():
    return RunningRoute()


def test_a_result_says_what_the_model_says(route):
    record = {"id": 9007199254740993123, "text": BLAME, "extra": [1.5]}
    published = route.send(record, keys=[b"k"], headers=[TRACE], timestamp=1798880464000)
    [expected] = route.route.model.classify([BLAME])
    [result] = published.results
    assert result == {
        "id": 9007199254740993123,
        "status": "labelled",
        "label": "negative",
        "confidence": expected.confidence,
        "stage": expected.stage,
        "model": expected.model,
        "route": "r",
        "source": result["source"],
        "timestamp": 1798880464000,
        "input": record,
    }
    [(key, value, headers)] = published.records("out")
    assert (key, headers, origin(value, headers)) == (
        b"k",
        TRACE,
        Origin("r", result["source"], "", result["timestamp"]),
    )


def test_json_over_several_lines_gives_a_result_on_one(route):
    record = {"id": {"a": 1}, "text": f"{PRAISE}\n好"}
    [(_, value, _)] = route.send(b"\xef\xbb\xbf" + json.dumps(record, indent=2).encode()).records("out")
    assert b"\n" not in value
    assert json.loads(value)["input"] == record


def test_null_text_is_empty(route):
    [result] = route.send({"text": None}).results
    assert (result["id"], result["status"], result["label"], result["stage"]) == (None, "empty", None, None)


def test_a_very_long_text_is_judged(route):
    assert route.send("的" * 300_000).results[0]["label"] is not None


def test_a_tombstone_keeps_its_place_and_names_its_source():
    route = RunningRoute()
    published = route.send(PRAISE, b"{bad", None, BLAME, keys=[b"a", b"b", b"a", b"a"], headers=[TRACE] * 4)
    assert [result and result["label"] for result in published.results] == ["positive", None, "negative"]
    for key, value, headers in (published.records("out")[1], published.stand_in("out", 1)):
        assert (key, value, headers[:2], origin(value, headers)) == (b"a", None, TRACE, Origin("r", "in/3/2"))
    assert (route.metric("tombstones_total"), route.metric("rejects_total", reason="empty")) == (1, 0)


def test_a_dead_letter_is_the_record_byte_for_byte():
    value = as_value(BLAME).decode().encode("gbk")
    published = RunningRoute().send(PRAISE, value, keys=[None, b"k"], headers=[None, TRACE], timestamp=5)
    [(key, body, headers)] = published.records("out.dead")
    assert (key, body, original_headers(headers)) == (b"k", value, TRACE)
    assert dict(headers)["tingfeng.error.offset"] == b"1"
    letter = DeadLetter.from_headers(headers)
    assert letter == DeadLetter("wrong_encoding", letter.message, "r", "in", 3, 1, 5)
    assert DeadLetter.from_headers(TRACE) is None


def test_stand_ins_are_small_whatever_was_large():
    route, large = (
        RunningRoute(explain=True, alerts=[{"name": "a", "topic": "alerts", "words": ["差"]}]),
        "x" * 9999,
    )
    columns = {"keys": [large.encode()] * 2, "headers": [[("h", large.encode())]] * 2}
    published = route.send({"id": large, "text": BLAME, "more": large}, b"{" + large.encode(), **columns)
    result, alert, letter = (published.stand_in(topic) for topic in ("out", "alerts", "out.dead"))
    assert all(len(repr(record)) < 1000 for record in (result, alert, letter))
    for _, value, _ in (result, alert):
        assert (
            json.loads(value).items()
            >= {"label": "negative", "source": "in/3/0", "omitted": "too_large"}.items()
        )
    assert DeadLetter.from_headers(letter[2]).omitted == "too_large"
    assert route.metric("stand_ins_total") == 3


def test_gbk_comes_out_as_utf8():
    record = {"id": 1234567890123456789, "text": f"{BLAME}誠"}  # 誠 ends in a backslash's byte.
    [result] = RunningRoute(encoding="gbk").send(as_value(record).decode().encode("gbk")).results
    assert (result["id"], result["label"], result["input"]) == (record["id"], "negative", record)


def test_plain_text_is_its_own_input():
    [result] = RunningRoute(format="text").send(PRAISE.encode()).results
    assert (result["id"], result["label"], result["input"]) == (None, "positive", PRAISE)


def test_threshold_evidence_and_no_input():
    text = "还行吧，就是有点慢"
    [result] = RunningRoute(threshold=1, explain=True, include_input=False).send(text).results
    assert result["status"] == "uncertain"
    assert "input" not in result
    phrases = result["evidence"]["phrases"]
    assert phrases
    assert all(text[phrase["start"] : phrase["end"]] == phrase["text"] for phrase in phrases)

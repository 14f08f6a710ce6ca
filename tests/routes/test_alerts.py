import pytest

from tests.support.routes import BLAME, PRAISE, Published, RunningRoute, batch_of, rule
from tingfeng.errors import TingfengError
from tingfeng.worker.routes.calls import fired

COMPLAINT = rule(words=["投诉"])
SCRIPT = "如需投诉请按一"


def sources(published):
    return [int(alert["source"].rpartition("/")[2]) for alert in published.alerts]


def test_watch_words_are_folded_bounded_and_not_negated():
    route = RunningRoute(alerts=[rule(words=["起火", "投诉", "fire"])])
    texts = ["电池起火", "我要投訴，投诉", "ＦＩＲＥ!", "my firewall", "我不是要投诉", "没起火，但不得不投诉"]
    alerts = route.send(*({"id": row, "text": text} for row, text in enumerate(texts))).alerts
    assert {alert["id"]: alert["words"] for alert in alerts} == {
        0: ["起火"],
        1: ["投诉"],
        2: ["fire"],
        5: ["投诉"],
    }
    assert len({alert["alert_id"] for alert in alerts}) == route.metric("alerts_total", rule="rule") == 4


def test_labels_and_words_must_both_hold():
    route = RunningRoute(alerts=[rule(labels=["negative"], words=["手机"])])
    assert sources(route.send(f"手机{PRAISE}", f"手机{BLAME}", BLAME, None)) == [1]


def test_a_label_rule_needs_a_sure_result():
    mild = "有点慢，不太好"
    [result] = RunningRoute().send(mild).results
    assert (result["label"], result["status"]) == ("negative", "labelled")
    at, above = result["confidence"], result["confidence"] + 0.0001
    assert RunningRoute(alerts=[rule(labels=["negative"], min_confidence=at)]).send(mild).alerts
    assert not RunningRoute(alerts=[rule(labels=["negative"], min_confidence=above)]).send(mild).alerts
    assert not RunningRoute(alerts=[rule(labels=["negative"])], threshold=above).send(mild).alerts


def test_a_label_that_the_model_lacks_is_refused_at_the_start():
    with pytest.raises(TingfengError, match=r"'angry'.*negative"):
        RunningRoute(alerts=[rule(labels=["angry"])])


def test_the_agent_raises_no_alert():
    agent, customer = {"speaker": "agent", "text": SCRIPT}, {"speaker": "customer", "text": "我要投诉"}
    calls = [
        f"客服：{SCRIPT}\n客户：查话费",
        {"text": [agent]},
        {"text": [agent, customer]},
        "客服：要投诉\n物流：慢",
    ]
    assert sources(RunningRoute(alerts=[COMPLAINT]).send(*calls)) == [2, 3]


def test_scripted_phrases_are_ignored():
    route = RunningRoute(alerts=[COMPLAINT], ignore_phrases=[SCRIPT])
    published = route.send(f"您好{SCRIPT}查话费", f"{SCRIPT}我要投诉", "如需投訴請按一")
    assert sources(published) == [1]
    assert published.results[2]["status"] == "empty"


def test_a_live_call_fires_once_a_rule():
    route = RunningRoute(calls="live", alerts=[COMPLAINT, rule("regulator", words=["工信部"])])
    agent = {"speaker": "客服", "text": SCRIPT}
    first = route.send(
        agent, f"客服：{SCRIPT}", "我要投诉", "投诉", "投诉", keys=[b"a", b"a", b"a", b"a", b"b"]
    )
    assert sources(first) == [2, 4]
    assert [alert["rule"] for alert in route.send("去工信部投诉", keys=[b"a"]).alerts] == ["regulator"]
    assert sources(route.send("投诉", "投诉")) == [6, 7]  # With no call id, each turn is its own call.

    restarted = RunningRoute(calls="live", alerts=[COMPLAINT]).send("还是要投诉", keys=[b"a"])
    assert restarted.alerts[0]["alert_id"] == first.alerts[0]["alert_id"] != first.alerts[1]["alert_id"]


def test_an_alert_that_was_never_acknowledged_fires_again():
    route = RunningRoute(calls="live", alerts=[COMPLAINT]).route
    first, second = (batch_of("投诉", offset=offset, keys=[b"a"]) for offset in (7, 8))
    alerts = [len(Published(route.process(batch)).alerts) for batch in (first, second, first, second)]
    assert alerts == [1, 0, 1, 0]


def test_what_has_fired_expires_and_is_bounded(monkeypatch):
    monkeypatch.setattr(fired, "MAX_ENTRIES", 2)
    route = RunningRoute(calls="live", alerts=[COMPLAINT])

    def fires(call, minute):
        return bool(route.send("投诉", keys=[call], timestamp=minute * 60_000).alerts)

    assert [fires(b"a", minute) for minute in (1, 60, 61)] == [True, False, True]
    assert [fires(call, 62) for call in (b"b", b"c", b"b", b"a")] == [True, True, False, True]


def test_mentions_tag_results_and_are_counted_once_a_message():
    route = RunningRoute(mentions={"mobile": ["中国移动", "CMCC"], "unicom": ["联通"]}, alerts=[COMPLAINT])
    assert route.metric("mentions_total", subject="unicom", label="negative") == 0
    results = route.send(f"@中国移动 cmcc{BLAME}", f"聯通和CMCC{PRAISE}", "不是联通", PRAISE).results
    assert [result["mentions"] for result in results] == [["mobile"], ["mobile", "unicom"], ["unicom"], []]
    assert route.metric("mentions_total", subject="mobile", label="negative") == 1
    assert route.metric("mentions_total", subject="mobile", label="positive") == 1

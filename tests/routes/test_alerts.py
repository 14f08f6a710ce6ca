import pytest

from tests.support.routes import BLAME, PRAISE, Published, RunningRoute, batch_of, rule
from tingfeng.errors import TingfengError
from tingfeng.worker.routes.calls import live_calls

COMPLAINT = rule(words=["投诉"])
SCRIPT = "如需投诉请按一"


def sources(published):
    return [int(alert["source"].rpartition("/")[2]) for alert in published.alerts]


def test_watch_words_are_folded_and_bounded():
    route = RunningRoute(alerts=[rule(words=["起火", "投诉", "fire"])])
    texts = ["电池起火", "我要投訴，投诉", "ＦＩＲＥ!", "my firewall", "起火了，不得不投诉"]
    alerts = route.send(*({"id": row, "text": text} for row, text in enumerate(texts))).alerts
    assert {alert["id"]: alert["words"] for alert in alerts} == {
        0: ["起火"],
        1: ["投诉"],
        2: ["fire"],
        4: ["起火", "投诉"],
    }
    assert len({alert["alert_id"] for alert in alerts}) == route.metric("alerts_total", rule="rule") == 4


def fired_by(texts, **conditions):
    return [texts[row] for row in sources(RunningRoute(alerts=[rule(**conditions)]).send(*texts))]


def test_a_denial_only_marks_the_alert_unless_it_is_an_intention_to_skip():
    words = ["起火", "爆炸", "退款", "refund", "投诉"]
    happened = ["充电宝放着不用起火了", "新买的电池没用过爆炸了", "不是要投诉，好吧就是要投诉"]
    denied = ["商家不退款", "Three weeks and no refund", "没有起火"]
    texts = [*happened, *denied, "我不是要投诉", "不 是 要 投 诉"]
    alerts = RunningRoute(alerts=[rule(words=words)]).send(*texts).alerts
    assert [alert["denied"] for alert in alerts] == [False] * 3 + [True] * 5
    assert fired_by(texts, words=words, skip_denied=True) == happened + denied


@pytest.mark.parametrize("calls", [None, "whole"])
def test_no_word_spans_two_turns_or_lines(calls):
    turns = [{"speaker": "customer", "text": text} for text in ("我们两个一起", "火车票")]
    apart = [
        "客户：我们两个一起\n客服：好的\n客户：火车票",
        "一起[SEP]火车",
        "一起\r\n火车",
        "caught\nfire",
        {"text": turns},
    ]
    route = RunningRoute(calls=calls, alerts=[rule(words=["起火", "caught fire*"])])
    assert sources(route.send(*apart, "好\n电 池 起 火\n了", "it\ncaught fire")) == [5, 6]


def test_a_word_inside_an_exception_does_not_count():
    texts = ["取消协议", "找消协", "取消协议，不然找消协", "取消協議", "消协议", "我要取消协"]
    assert fired_by(texts, words=["消协"], except_words=["取消协议", "找"]) == [
        texts[i] for i in (1, 2, 4, 5)
    ]

    subjects = {"xiaomi": {"words": ["小米"], "except_words": ["小米粥"]}, "food": ["小米"]}
    results = RunningRoute(mentions=subjects).send("小米粥", "小米粥洒在小米手机上").results
    assert [result["mentions"] for result in results] == [["food"], ["xiaomi", "food"]]


def test_a_star_lets_the_last_word_go_on():
    found = [
        "iPhoneXR",
        "我的ＩＰＨＯＮＥs",
        "iphone",
        "mate60",
        "Mate 6",
        "小米粥",
        "Galaxy S24Ultra",
        "f***",
    ]
    others = ["", "myiphone", "I phoned", "iphon", "mate70", "Galaxy", "http://a.cn/iphonex", "f", "iPhones4"]
    words = ["iPhone*", "Mate 6*", "小米*", "galaxy s2*", "f***"]
    assert fired_by(others + found, words=words, except_words=["iPhones4*"]) == found


@pytest.mark.parametrize("word", ["12315", "幺二三幺五"])
def test_spoken_digits_match_written_ones(word):
    found = [
        "打12315一直占线",
        "我要打一二三一五",
        "幺二三幺五",
        "壹贰叁壹伍",
        "一 二 三 一 五",
        "1 2 3 1 5",
        "12三15",
    ]
    found += [
        "打一二三一五一直占线",
        "打了幺二三幺五三次",
        "幺二三幺五幺二三幺五",
        "call One two three one five now",
    ]
    others = ["123150", "幺三八幺二三幺五六七八", "一二三一五六", "一二三\n一五", "0.12315", "3星"]
    assert fired_by(others + found, words=[word, "三星"]) == found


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

    now = first.alerts[0]["timestamp"]
    restarted = RunningRoute(calls="live", alerts=[COMPLAINT]).send("还是要投诉", keys=[b"a"], timestamp=now)
    assert restarted.alerts[0]["alert_id"] == first.alerts[0]["alert_id"] != first.alerts[1]["alert_id"]


def test_an_alert_that_was_never_acknowledged_fires_again():
    route = RunningRoute(calls="live", alerts=[COMPLAINT]).route
    first, second = (batch_of("投诉", offset=offset, keys=[b"a"]) for offset in (7, 8))
    alerts = [len(Published(route.process(batch)).alerts) for batch in (first, second, first, second)]
    assert alerts == [1, 0, 1, 0]


@pytest.mark.parametrize("call", [{"keys": [b"13800000000"]}, {}], ids=["by key", "by id"])
def test_a_silence_begins_a_new_call_but_a_long_call_fires_once(call):
    route = RunningRoute(calls="live", alerts=[COMPLAINT])

    def alert_ids(text, minute):
        published = route.send({"id": 7, "text": text}, timestamp=minute * 60_000, **call)
        return [alert["alert_id"] for alert in published.alerts]

    [first] = alert_ids("投诉", 1)
    assert not any(alert_ids("嗯", minute) for minute in range(4, 90, 4))
    assert not alert_ids("投诉", 90)
    [second], [third] = alert_ids("投诉", 120), alert_ids("投诉", 125)
    assert len({first, second, third}) == 3


def test_a_denial_does_not_use_up_the_alert_of_its_call():
    turns = ["我不是要投诉", "不是要投诉", "我要投诉", "投诉"]
    published = RunningRoute(calls="live", alerts=[COMPLAINT]).send(*turns, keys=[b"a"] * 4)
    assert sources(published) == [0, 2]
    assert len({alert["alert_id"] for alert in published.alerts}) == 2


def test_the_calls_that_are_remembered_are_bounded(monkeypatch):
    monkeypatch.setattr(live_calls, "MAX_CALLS", 2)
    route = RunningRoute(calls="live", alerts=[COMPLAINT])
    fired = [bool(route.send("投诉", keys=[call]).alerts) for call in (b"a", b"b", b"c", b"b", b"a")]
    assert fired == [True, True, True, False, True]


def test_mentions_tag_results_and_are_counted_once_a_message():
    route = RunningRoute(mentions={"mobile": ["中国移动", "CMCC"], "unicom": ["联通"]}, alerts=[COMPLAINT])
    assert route.metric("mentions_total", subject="unicom", label="negative") == 0
    results = route.send(f"@中国移动 cmcc{BLAME}", f"聯通和CMCC{PRAISE}", "不是联通", PRAISE).results
    assert [result["mentions"] for result in results] == [["mobile"], ["mobile", "unicom"], ["unicom"], []]
    assert route.metric("mentions_total", subject="mobile", label="negative") == 1
    assert route.metric("mentions_total", subject="mobile", label="positive") == 1

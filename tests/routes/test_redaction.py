import json

import pytest

from tests.support.routes import BLAME, RunningRoute, rule
from tingfeng.worker.routes.publish.dead_letters import DeadLetter

PHONE, OTHER_PHONE = "13812345678", "13987654321"
SECRET = "0123456789abcdef"


@pytest.mark.parametrize("secret", [None, SECRET])
def test_no_path_leaks(secret):
    route = RunningRoute(
        redact=True,
        redact_secret=secret,
        explain=True,
        calls="live",
        keep_fields=["user.contact", "city"],
        keep_headers=["caller", "trace"],
        alerts=[rule(words=["投诉", PHONE])],
        mentions={"us": ["投诉"]},
    )
    text = f"{BLAME}幺三八一二三四五六七八太差，{PHONE} 我要投诉 lilei@example.com"
    contact = {PHONE: [int(PHONE), 1.3812345678e10, "１３８１２３４５６７８"]}
    record = {"id": int(PHONE), "text": text, "name": "李雷", "user": {"contact": contact}, "city": "北京"}
    records = [record, json.dumps(record).encode(), None, {"text": int(PHONE)}, f'{{"{PHONE}'.encode()]
    headers = [("caller", PHONE.encode()), ("trace", b"t1"), ("name", "李雷".encode())]
    published = route.send(*records, keys=[PHONE.encode()] * 5, headers=[headers] * 5)

    assert {out.topic: len(out.values) for out in published.outgoing} == {
        "alerts": 1,
        "out": 3,
        "out.dead": 2,
    }
    for out in published.outgoing:
        for key, value, kept in [*published.records(out.topic), *map(out.stand_in, range(len(out.values)))]:
            parts = [key.decode(), str(json.loads(value or "0")), *(value.decode() for _, value in kept)]
            for leak in ("2345678", "２３４", "幺三", "五六七", "lilei", "example", "李雷"):
                assert leak not in " ".join(parts)
            assert ("trace", b"t1") in kept
    result = published.results[0]
    assert result["input"].keys() == {"text", "user", "city"}
    assert (result["label"], result["input"]["city"]) == ("negative", "北京")
    assert result["input"]["text"].startswith(f"{BLAME}***********太差")


def keys_of(route, *keys):
    return [key for key, _, _ in route.send(*[BLAME] * len(keys), keys=keys).records("out")]


def test_a_secret_gives_stable_pseudonyms_that_join_keys_to_ids():
    route = RunningRoute(redact=True, redact_secret=SECRET)
    first, other, again = keys_of(route, PHONE.encode(), OTHER_PHONE.encode(), PHONE.encode())
    assert first == again != other
    results = route.send({"id": PHONE, "text": ""}, {"id": int(PHONE), "text": ""}).results
    assert [result["id"] for result in results] == [first.decode()] * 2
    assert keys_of(RunningRoute(redact=True, redact_secret=SECRET[::-1]), PHONE.encode()) != [first]


def test_without_a_secret_keys_stay_distinct_and_harmless_ones_are_kept(caplog):
    personal = [f"tel:{PHONE}".encode(), f"tel:{OTHER_PHONE}".encode(), int(PHONE).to_bytes(8), bytes(8)]
    harmless = [b"call-17", None, b"13812345-6789-4abc-8def-013812345678", b"62345678", b"1798880464"]
    harmless.append(b"5d0c1f6e4155550123a2c4d5e6f70819")
    route = RunningRoute(name="no secret", redact=True)
    keys = keys_of(route, *personal, *harmless)
    assert len({*keys[:4], *personal}) == 8
    assert keys[4:] == harmless
    assert keys_of(route, *personal) == keys[:4]
    assert caplog.text.count("redact_secret") == 1


def test_a_call_s_key_may_be_any_caller_s_number():
    assert keys_of(RunningRoute(redact=True, calls="live"), b"62345678") != [b"62345678"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (json.dumps({"t": "幺三八12345678", "c": "北京"}), json.dumps({"t": "*" * 26, "c": "北京"})),
        ({"tel": 62345678, "order": 62345678}, {"tel": "********", "order": 62345678}),
        ({"wechatId": "lileilei", "birth_date": "1990-03-05"}, {"wechatId": "*" * 8, "birth_date": "*" * 10}),
        ({"at": "2024-01-15T10:30:00Z", "phone_model": "iPhone15", "x": 116.4074123},) * 2,
        ("请找 62345678", "请找 ********"),
        (["E12345678", "A123456(7)"], ["*" * 9, "*" * 10]),
        (1.3812345678e20, "*" * 21),
    ],
)
def test_kept_fields_are_read_through_escapes_and_by_their_names(value, expected):
    [result] = RunningRoute(redact=True, keep_fields=["extra"]).send({"text": "", "extra": value}).results
    assert result["input"]["extra"] == expected


def test_masked_calls_still_alert_apart_under_ids_that_do_not_depend_on_the_number():
    def alert_ids(*phones):
        route = RunningRoute(redact=True, calls="live", alerts=[rule(words=["投诉"])])
        published = route.send("投诉", "投诉", keys=[phone.encode() for phone in phones])
        return [alert["alert_id"] for alert in published.alerts]

    assert len(set(alert_ids(PHONE, OTHER_PHONE))) == 2
    assert alert_ids(PHONE, OTHER_PHONE) == alert_ids(OTHER_PHONE, PHONE)


def test_a_dead_letter_is_only_a_pointer():
    [(_, value, headers)] = RunningRoute(redact=True).send(BLAME, b"{bad").records("out.dead")
    letter = DeadLetter.from_headers(headers)
    assert (value, letter.topic, letter.partition, letter.offset, letter.omitted) == (
        b"",
        "in",
        3,
        1,
        "redacted",
    )


def test_plain_text_is_masked():
    assert RunningRoute(redact=True, format="text").send(PHONE.encode()).results[0]["input"] == "*" * 11

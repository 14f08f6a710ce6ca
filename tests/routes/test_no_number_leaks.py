import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.routes import RunningRoute, rule
from tests.support.spellings import NUMBERS, has_digit, spellings

BEFORE = ["", "电话", "太差了，", "my number is ", "你记下：", "Tel.", "\n("]
AFTER = ["", "谢谢", "，快点", " thanks", ")。", "\n客服：好的"]


@pytest.fixture(
    scope="module", params=[{}, {"calls": "live", "redact_secret": "s" * 16}], ids=["posts", "calls"]
)
def route(request):
    kept = {"keep_fields": ["extra"], "keep_headers": ["from"]}
    return RunningRoute(redact=True, explain=True, alerts=[rule(words=["投诉"])], **kept, **request.param)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(NUMBERS.flatmap(spellings), st.sampled_from(BEFORE), st.sampled_from(AFTER))
def test_a_number_in_any_spelling_never_gets_out(route, number, before, after):
    said = f"{before}{number}{after}"
    record = {"id": number, "text": f"我要投诉 {said}", "extra": {"note": said, "list": [number]}}
    key = number.encode()
    published = route.send(record, None, f"{{{said}".encode(), keys=[key] * 3, headers=[[("from", key)]] * 3)

    [result, _] = published.results
    phrases = [phrase["text"] for phrase in (result["evidence"] or {"phrases": []})["phrases"]]
    shown = [
        result["input"]["text"],
        result["input"]["extra"]["note"],
        *result["input"]["extra"]["list"],
        *phrases,
    ]
    assert len(published.records("out.dead")) == 1
    for out in published.outgoing:
        for row, sent in enumerate(published.records(out.topic)):
            for public_key, value, headers in (sent, out.stand_in(row)):
                assert is_hash(public_key.decode())
                shown += [value.decode() for name, value in headers if name == "from"]
                if value:
                    shown += [id_ for id_ in [json.loads(value)["id"]] if not is_hash(id_)]
                else:
                    assert value == (b"" if out.topic == "out.dead" else None)
    assert not [text for text in shown if has_digit(text)]


def is_hash(text):
    return len(text) == 32 and set(text) <= set("0123456789abcdef")

import json
import random

import pytest

from tests.support.routes import as_value, batch_of, route_config
from tingfeng.decoding.json_repair import MAX_DEPTH
from tingfeng.worker.routes.decode.bad_records import MAX_RECORD_BYTES
from tingfeng.worker.routes.decode.reader import Reader


def read(*records, **settings):
    return Reader(route_config(**settings)).read(batch_of(*records))


def nested(depth):
    return b'{"text":"a","x":%b%b}' % (b"[" * (depth - 1), b"]" * (depth - 1))


BAD = {
    "cut short": (b"{bad", "invalid_json"),
    "no bytes": (b"", "invalid_json"),
    "two objects": (b'{"text":"a"}{"text":"b"}', "invalid_json"),
    "array": (b"[]", "not_an_object"),
    "no text": (b"{}", "missing_text"),
    "number": (b'{"text": 5}', "wrong_text_type"),
    "list of numbers": (b'{"text": [5]}', "wrong_text_type"),
    "gbk": ('{"text":"送餐太慢了"}'.encode("gbk"), "wrong_encoding"),
    "gbk in another field": ('{"text":"ok","city":"北京"}'.encode("gbk"), "wrong_encoding"),
    "avro": (b"\x00\x00\x00\x00\x07\x04ok", "binary_format"),
    "avro, not utf-8": (b"\x00\x00\x00\x00\x07\xff\x01", "binary_format"),
    "deep": (nested(MAX_DEPTH + 1), "too_deep"),
    "deeper than the stack": (nested(200_000), "too_deep"),
    "large": (b" " * MAX_RECORD_BYTES + b'{"text":"a"}', "too_large"),
}


@pytest.mark.parametrize(("value", "reason"), BAD.values(), ids=BAD)
def test_a_bad_record_names_its_cause_and_spares_its_neighbours(value, reason):
    messages = read("一", value, None, "二")
    assert {row: bad.reason for row, bad in messages.bad.items()} == {1: reason}
    assert (messages.texts, messages.tombstones) == (["一", "", "二"], [1])
    assert messages.sources == ["in/3/0", "in/3/2", "in/3/3"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (b'\xef\xbb\xbf{"text":"ok"}', "ok"),
        (rb'{"text":"\ud83d\ude00 \\ud83d \ud83d"}', "😀 \\ud83d \ufffd"),
        (rb'{"user":"\uDE00","text":"ok"}', "ok"),
        (b'{"text":"ok\xed\xa0\xbd"}', "ok\ufffd"),
        (b'{"score":NaN,"low":[-Infinity],"text":"NaN"}', "NaN"),
        (b'{"text":"two\nlines\t"},\n', "two\nlines\t"),
        (b'{"text":"ok","other":"two\nlines"}', "ok"),
        (b'{"text":null}', ""),
        (b'{"text":[]}', ""),
        (nested(MAX_DEPTH), "a"),
        (b'{"text":"%b"}' % (b"[" * 300), "[" * 300),
    ],
    ids=range(11),
)
def test_awkward_records_are_read(value, text):
    messages = read(value)
    assert messages.texts == [text]
    assert "text" in json.loads(bytes(messages.inputs[0]).decode())


def test_dotted_paths():
    paths = {"text_field": "post.body.zh-CN", "id_field": "post.meta.id"}
    body = {"zh-CN": "好"}
    records = [{"body": body, "meta": {"id": 7}}, {"body": body, "meta": None}, {"body": {}}, {"body": 1}]
    messages = read(*({"post": post} for post in [*records, {"body": {"zh-CN": 1}}]), None, **paths)
    assert messages.texts == ["好", "好", ""]
    assert list(map(bytes, messages.ids)) == [b"7", b"null", b"null"]
    assert [messages.bad[row].reason for row in (2, 3, 4)] == [*["missing_text"] * 2, "wrong_text_type"]


ROW = {"id": 7, "text": "好"}
ENVELOPES = {
    "a list": ("data.1", {"data": [{}, ROW]}),
    "a key that is a number": ("data.1", {"data": {"1": ROW}}),
    "dots in the last key": ("comment", {"comment.id": 7, "comment.text": "好"}),
    "dots in a key on the way": ("a.b.c", {"a": {"b": 1, "b.c": ROW}}),
    "nested and dotted": ("a", {"a.text": "差", "a.id": 7, "a": {"text": "好"}}),
    "a string": ("message", {"message": json.dumps(ROW)}),
    "a string that needs repair": ("message", {"message": json.dumps(ROW | {"score": float("nan")})}),
    "a string in a list in a string": ("正文.0", {"正文": json.dumps([json.dumps(ROW)])}),
}


@pytest.mark.parametrize(("path", "record"), ENVELOPES.values(), ids=ENVELOPES)
def test_a_path_reaches_into_an_envelope(path, record):
    first = path.partition(".")[0]
    others = [{first: value} for value in ([], "not JSON", '"text"', 5, None, "[" * 9999)]
    messages = read(*others, json.dumps(record).encode(), text_field=f"{path}.text", id_field=f"{path}.id")
    assert (messages.texts, list(map(bytes, messages.ids))) == (["好"], [b"7"])
    assert [bad.reason for bad in messages.bad.values()] == ["missing_text"] * len(others)


def test_a_long_path_is_read_in_time():
    path = ".".join("a" * 100)
    assert read({path: "好"}, {"a": {path[2:]: "差"}}, text_field=path).texts == ["好", "差"]


def test_windows_euro_sign_in_gbk():
    assert read(b'{"text":"\x805"}', encoding="gbk").texts == ["€5"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_plain_text(encoding):
    messages = read("{太慢".encode(encoding), b"\xff", None, format="text", encoding=encoding)
    assert messages.texts == ["{太慢", ""]
    assert messages.bad[1].reason == "wrong_encoding"


def test_damaged_records_are_judged_as_the_standard_library_does():
    rng = random.Random(0)
    edges = b'\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xef\xf0\xf4\xf5"{}[,:a1'
    values = []
    for _ in range(5000):
        value = bytearray(as_value({"id": 12, "text": "好é", "other": ["😀ࠀ\U0010ffff", {"k": None}]}))
        for _ in range(rng.randrange(3)):
            place = rng.randrange(len(value))
            value[place : place + rng.randrange(2)] = rng.choices(edges, k=rng.randrange(3))
        values.append(bytes(value))

    def text_of(value):
        try:
            return json.loads(value.decode().removesuffix(","))["text"]
        except (ValueError, KeyError):
            return None

    expected = list(map(text_of, values))
    messages = read(*values)
    assert sorted(messages.bad) == [row for row, text in enumerate(expected) if text is None]
    assert messages.texts == [text for text in expected if text is not None]

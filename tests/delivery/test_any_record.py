"""Whatever a producer can put in a record, the record is accounted for."""

import json
from contextlib import closing

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from kafka import KafkaProducer

from tests.support.pipeline import comment

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(codec=None)),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["id", "text", "speaker", ""]), inner),
    max_leaves=6,
)
objects = st.fixed_dictionaries({"text": st.text() | json_values}, optional={"id": json_values})
values = st.none() | st.binary() | (objects | json_values).map(lambda value: json.dumps(value).encode())
own_names = [b"tingfeng.source", b"tingfeng.route", b"tingfeng.topic_id", b"tingfeng.error.offset"]
names = st.binary(max_size=8) | st.text(max_size=8).map(str.encode) | st.sampled_from(own_names)
records = st.tuples(st.none() | st.binary(), values, st.lists(st.tuples(names, st.binary()), max_size=4))


class RawName(str):
    """A header name that goes out as any bytes, which neither client would otherwise send."""

    def encode(self, *_):
        return super().encode("latin-1")


def send_raw(pipeline, records):
    with closing(KafkaProducer(bootstrap_servers=pipeline.address, linger_ms=50)) as producer:
        sent = []
        for key, value, headers in records:
            named = [(RawName(name.decode("latin-1")), data) for name, data in headers]
            key = b"" if key is value is None else key  # The library wants one of the two.
            sent.append(producer.send(pipeline.input, value, key, named))
        for each in sent:
            each.get(60)


def test_a_header_name_that_is_not_utf8_is_left_out(pipeline, caplog):
    pipeline.create_all(partitions=1)
    headers = [(b"trace", b"1"), (b"\xff\xfe", b"2"), ("名".encode("gbk"), b"3"), ("名".encode(), b"4")]
    send_raw(pipeline, [(None, comment(0), []), (None, comment(1), headers), (None, b"{bad", headers)])
    pipeline.run()
    kept = [("trace", b"1"), ("名", b"4")]
    assert [each.headers() for each in pipeline.read(pipeline.output)] == [None, kept]
    assert pipeline.read(pipeline.dead)[0].headers()[:2] == kept
    assert "header names that are not UTF-8" in caplog.text


@pytest.mark.parametrize("redact", [False, True])
# A record that ended the worker stays in the topic, so there is nothing to gain from shrinking.
@settings(
    max_examples=4,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(some=st.lists(records, min_size=60, max_size=60))
def test_a_record_with_any_key_headers_and_value_is_accounted_for(pipeline, redact, some):
    pipeline.route["redact"] = redact
    pipeline.create_all(partitions=1)
    send_raw(pipeline, some)
    pipeline.run()
    offsets = [int(dict(each.headers())["tingfeng.error.offset"]) for each in pipeline.read(pipeline.dead)]
    for each in pipeline.read(pipeline.output):
        source = (
            json.loads(each.value())["source"]
            if each.value()
            else dict(each.headers())["tingfeng.source"].decode()
        )
        offsets.append(int(source.rpartition("/")[2]))
    assert sorted(offsets) == list(range(pipeline.end()))

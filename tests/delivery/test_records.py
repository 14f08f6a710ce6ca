"""What the broker and the clients can do to a record on its way through."""

import json
import random
from collections import Counter

import pytest

from tests.support.pipeline import comment, comments
from tests.support.workers import until

both_deliveries = pytest.mark.parametrize("delivery", ["at-least-once", "exactly-once"])


def noise(size):
    """Text that does not compress, so that it is as large for the broker as for the worker."""
    return "".join(
        random.Random(size).choices([chr(code) for code in range(93, 127)] + list("ABCDEFGHIJKLMN"), k=size)
    )


@both_deliveries
def test_every_kind_of_record_is_accounted_for(pipeline):
    alerts = pipeline.topic("alerts")
    pipeline.route["alerts"] = [{"name": "fire", "topic": alerts, "words": ["起火"]}]
    pipeline.create(alerts)
    pipeline.create_all()
    bad = [b"{bad", b"[]", b"{}", b'{"text": 5}', '{"text": "很好"}'.encode("gbk"), b"\0\0\0\0\x01\x06abc"]
    good = [comment(2**63 - 1), comment(1, "电池起火"), comment(2, "的" * 300_000)]
    headers = [("trace", b"\xff1"), ("trace", b"2")]
    pipeline.send([good[0], *bad, None, *good[1:]], partition=0, key=b"user", headers=headers)
    pipeline.send([None], partition=1)
    pipeline.send([comment(3)], partition=1, headers=[("null", None)])

    worker = pipeline.start()
    pipeline.catch_up()
    keyed = [record for record in pipeline.read(pipeline.output) if record.key() == b"user"]
    assert [each.value() and json.loads(each.value())["id"] for each in keyed] == [2**63 - 1, None, 1, 2]
    assert keyed[0].headers() == headers
    assert len(pipeline.read(pipeline.output)) == 6
    letters = pipeline.read(pipeline.dead)
    assert [(each.key(), each.value(), each.headers()[:2]) for each in letters] == [
        (b"user", v, headers) for v in bad
    ]
    assert [alert["id"] for alert in pipeline.results(alerts)] == [1]
    until(lambda: sum(worker.metric("tingfeng_results_total")) == 4)
    assert worker.metric("tingfeng_stage_seconds_count", stage="publish")[0] > 0


def test_all_four_codecs_are_read(pipeline):
    pipeline.create_all()
    for index, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        pipeline.send(comments(100, 100 * index), compression_type=codec)
    pipeline.run()
    assert pipeline.ids() == Counter(range(400))


@both_deliveries
def test_aborted_input_is_skipped_and_lag_reaches_zero(pipeline):
    pipeline.create_all()
    producer = pipeline.producer(transactional_id=pipeline.group)
    producer.init_transactions(30)
    for number, end in enumerate([producer.abort_transaction, producer.commit_transaction] * 2):
        producer.begin_transaction()
        producer.produce(pipeline.input, comment(number), partition=0)
        if number == 0:
            producer.produce(pipeline.input, comment(9), partition=1)
        producer.flush(60)
        end()
    until(lambda: pipeline.end() == 10)
    worker = pipeline.start()
    pipeline.catch_up()
    assert pipeline.ids() == Counter([1, 3])
    until(lambda: worker.metric("tingfeng_consumer_lag") == [0, 0])
    assert worker.metric("tingfeng_offsets_aged_out_total") == [0]


@pytest.mark.parametrize("limit", [1_048_588, 20_000])
def test_a_record_at_the_size_limit_gets_a_stand_in(pipeline, limit):
    pipeline.create(pipeline.input, pipeline.output, pipeline.dead, max_message_bytes=limit)
    large = noise(limit - 120)
    for value in [comment(0), comment(1, large), large.encode(), comment(2, large[:-2000])]:
        pipeline.send([value], partition=0)
    pipeline.run()
    results = sorted(pipeline.results(), key=lambda result: result["id"])
    assert [(result["id"], "input" in result) for result in results] == [(0, True), (1, False), (2, True)]
    [letter] = pipeline.read(pipeline.dead)
    assert (letter.value(), dict(letter.headers())["tingfeng.error.omitted"]) == (b"", b"too_large")


@both_deliveries
def test_a_size_limit_lowered_under_a_running_worker_is_learned(pipeline):
    pipeline.create_all()
    worker = pipeline.start()
    until(worker.ready)
    pipeline.alter(pipeline.output, "max.message.bytes", 5000)
    pipeline.send([comment(0, noise(9000)), *comments(500, 1)], partition=0)
    pipeline.catch_up()
    until(lambda: pipeline.ids().keys() == set(range(501)))


def test_a_gbk_feed_is_labelled(pipeline):
    pipeline.route["encoding"] = "gbk"
    pipeline.create_all()
    pipeline.send([comment(1).decode().encode("gbk")])
    pipeline.run()
    assert [(each["label"], each["input"]) for each in pipeline.results()] == [
        ("negative", json.loads(comment(1)))
    ]


@both_deliveries
def test_routes_share_a_topic_and_a_route_reads_two(pipeline):
    more, second = pipeline.topic("more"), pipeline.topic("second")
    pipeline.create(more, second)
    pipeline.create_all()
    pipeline.routes.append(
        pipeline.route | {"name": "both", "input": [pipeline.input, more], "output": second}
    )
    pipeline.send(comments(300))
    pipeline.send(comments(300, 300), more)
    worker = pipeline.start()
    pipeline.catch_up()
    pipeline.catch_up(more)
    worker.stop()
    assert pipeline.ids() == Counter(range(300))
    assert sorted(result["id"] for result in pipeline.results(second)) == list(range(600))

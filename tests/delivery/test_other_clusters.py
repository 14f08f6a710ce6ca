"""Managed and older clusters, imitated by a proxy in front of Apache Kafka."""

import itertools
from collections import Counter

import pytest
from confluent_kafka import KafkaError
from kafka.protocol.broker_version_data import BROKER_API_VERSIONS as RELEASES

from tests.support.loads import traffic
from tests.support.pipeline import comment, comments
from tests.support.proxy import INIT_PRODUCER_ID, proxy_to
from tests.support.workers import options_for, until
from tingfeng.errors import TingfengError
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.topics import Topics


@pytest.fixture
def proxy(pipeline):
    with proxy_to(pipeline.address) as made:
        pipeline.kafka["bootstrap_servers"] = made.address
        pipeline.create_all(partitions=1)
        yield made
        pipeline.stop_workers()


@pytest.mark.parametrize("offered", [True, False])
def test_without_idempotence_results_keep_their_order_through_retries(pipeline, proxy, offered, caplog):
    proxy.producer_id_error = KafkaError.CLUSTER_AUTHORIZATION_FAILED
    if not offered:
        proxy.versions = {key: range_ for key, range_ in RELEASES[2, 1].items() if key != INIT_PRODUCER_ID}
    errors = itertools.cycle([KafkaError.NOT_ENOUGH_REPLICAS, 0, 0])
    proxy.write_error = lambda codec: next(errors)
    pipeline.kafka["options"] |= options_for(pipeline.client, batch_size=10_000)
    pipeline.send(comments(300))
    pipeline.run()
    assert [result["id"] for result in pipeline.results()] == list(range(300))
    assert "Going on without idempotence" in caplog.text


def test_idempotence_can_be_turned_off_except_for_exactly_once(pipeline, proxy, tingfeng, caplog):
    proxy.producer_id_error = KafkaError.CLUSTER_AUTHORIZATION_FAILED
    pipeline.kafka["options"] |= options_for(pipeline.client, enable_idempotence=False)
    pipeline.send(comments(10))
    pipeline.run()
    assert (pipeline.ids(), "Going on without" in caplog.text) == (Counter(range(10)), False)
    pipeline.kafka["delivery"] = "exactly-once"
    assert "needs idempotence" in pipeline.start().error()
    assert "needs idempotence" in tingfeng("check").output


@pytest.mark.parametrize(
    "error", [KafkaError.UNSUPPORTED_FOR_MESSAGE_FORMAT, KafkaError.UNSUPPORTED_COMPRESSION_TYPE]
)
def test_where_compression_is_refused_every_writer_does_without(pipeline, proxy, tingfeng, error, caplog):
    proxy.write_error = lambda codec: codec and error
    text = "送餐太慢了" * 50  # A client does not compress what would not shrink.
    tingfeng("send", "--text", text)
    pipeline.send([comment(1, text).decode().encode("gbk")])
    pipeline.run()
    pipeline.route["encoding"] = "gbk"
    assert tingfeng("dead-letters replay").stdout == "r: 1 labelled, 0 still bad\n"
    assert pipeline.ids().keys() == {None, 1}
    assert caplog.text.count("Going on without compression") == 3


def test_a_codec_that_the_config_asks_for_is_named_when_refused(pipeline, proxy):
    proxy.write_error = lambda codec: codec and KafkaError.UNSUPPORTED_COMPRESSION_TYPE
    option = options_for(pipeline.client, compression_type="gzip")
    pipeline.kafka["options"] |= option
    pipeline.send(comments(10))
    assert f"{next(iter(option))!r} in [kafka.options]" in pipeline.start().error()


def test_a_fatal_error_in_a_large_send_is_an_ordinary_error(pipeline, proxy):
    """The error comes while records are still being queued."""
    proxy.write_error = lambda codec: KafkaError.CLUSTER_AUTHORIZATION_FAILED
    pipeline.kafka["options"] |= options_for(pipeline.client, enable_idempotence=True)
    records = 300_000 if pipeline.client == "confluent" else 10_000
    with (
        Topics(load_config(pipeline.config()).kafka) as topics,
        topics.writer(pipeline.input) as write,
        pytest.raises(TingfengError, match=pipeline.input),
    ):
        write([None] * records, [b"x"] * records)


@pytest.mark.parametrize("delivery", ["exactly-once"])
def test_exactly_once_needs_kafka_2_5(pipeline, proxy, tingfeng):
    proxy.versions = RELEASES[2, 4]
    assert "Kafka 2.5 or later" in pipeline.start().error()
    outcome = tingfeng("check")
    assert (outcome.exit_code, "Kafka 2.5 or later" in outcome.output) == (1, True)
    proxy.versions = RELEASES[2, 5]
    pipeline.send(comments(10))
    pipeline.run()
    until(lambda: pipeline.ids() == Counter(range(10)))


@pytest.mark.parametrize(("client", "delivery"), [("confluent", "exactly-once")])
def test_a_commit_does_not_hang_after_every_broker_was_briefly_away(pipeline, proxy):
    """Briefly, so that neither the session nor librdkafka's cache of coordinators runs out."""
    pipeline.kafka |= {"timeout_seconds": 900, "options": {}}
    with traffic(pipeline, rate=200) as sent:
        pipeline.start()
        until(pipeline.committed)
        proxy.go_away(3)
        sent_by_then = len(sent)
        until(lambda: pipeline.committed() > sent_by_then)
    until(lambda: pipeline.ids() == Counter(sent))


def test_on_kafka_2_1_a_recreated_topic_is_noticed_by_its_length(pipeline, proxy, tingfeng):
    proxy.versions = RELEASES[2, 1]
    pipeline.send(comments(50))
    worker = pipeline.start()
    pipeline.catch_up()
    pipeline.recreate()
    pipeline.send(comments(10, 50))
    until(lambda: len(pipeline.ids()) == 60)
    worker.stop()
    pipeline.send(comments(90, 60))
    pipeline.run()
    assert pipeline.ids().keys() == set(range(150))
    assert not any("topic_id" in result for result in pipeline.results())
    assert "100 records audited: 0 missing" in tingfeng("audit").output

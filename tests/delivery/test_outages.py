"""Brokers that refuse, vanish and return."""

import signal
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support.apache_kafka import ApacheKafka, free_ports
from tests.support.loads import traffic
from tests.support.pipeline import Pipeline, comments
from tests.support.shared_kafka import require_kafka
from tests.support.workers import until
from tingfeng.worker.worker import STOP_SECONDS


@pytest.mark.parametrize("delivery", ["at-least-once", "exactly-once"])
def test_an_output_that_refuses_writes_holds_every_offset(pipeline):
    pipeline.create(pipeline.output, cleanup_policy="compact")  # It refuses records that have no key.
    pipeline.create_all()
    pipeline.send(comments(100))
    assert f"topic '{pipeline.output}' refuses writes" in pipeline.start().error()
    assert pipeline.committed() == 0


def test_an_unreachable_broker_is_named(pipeline):
    address = f"127.0.0.1:{free_ports(1)[0]}"
    pipeline.kafka |= {"bootstrap_servers": address, "timeout_seconds": 1}
    assert f"cannot reach Kafka at {address}" in pipeline.start().error()


@pytest.fixture
def own_broker(tmp_path_factory):
    """A broker to kill, with both clients and both modes at once, since it is slow to start."""
    require_kafka()
    with ApacheKafka() as kafka, ExitStack() as opened:
        pipelines = [
            Pipeline(kafka.address, kafka.admin(), tmp_path_factory.mktemp("outage"), client, delivery)
            for client in ("confluent", "kafka-python")
            for delivery in ("at-least-once", "exactly-once")
        ]
        for pipeline in pipelines:
            opened.callback(pipeline.close)
            pipeline.create_all()
        yield kafka, pipelines


def test_workers_outlast_a_short_outage_give_up_on_a_long_one_and_stop_during_either(own_broker):
    kafka, pipelines = own_broker
    patient = [pipeline.start_ready() for pipeline in pipelines]
    for pipeline in pipelines:
        pipeline.kafka["timeout_seconds"] = 900  # So a stop that waits for any timeout fails this test.
    stopped = [pipeline.start_ready() for pipeline in pipelines]
    for pipeline in pipelines:
        pipeline.kafka["timeout_seconds"] = 5
        pipeline.health["give_up_seconds"] = 1
    impatient = [pipeline.start_ready() for pipeline in pipelines]
    for pipeline in pipelines:
        pipeline.send(comments(3000))

    kafka.stop(how=signal.SIGKILL)
    for worker in stopped:
        worker.worker.stop()
    assert [worker.error(3 * STOP_SECONDS) for worker in stopped] == [None] * 4
    until(lambda: not any(worker.ready() for worker in patient))
    for worker in patient:
        assert (worker.get("/healthz")[0], worker.health()["lag"]) == (200, {})
        assert worker.metric("tingfeng_consumer_lag") == []
    for worker in impatient:
        assert worker.error().startswith("giving up")

    kafka.start()
    for pipeline, worker in zip(pipelines, patient, strict=True):
        pipeline.send(comments(100, 3000))
        until(worker.ready)
        pipeline.catch_up()
        until(lambda pipeline=pipeline: pipeline.ids().keys() == set(range(3100)))
        if pipeline.kafka["delivery"] == "exactly-once":
            assert pipeline.ids() == Counter(range(3100))


def test_exactly_once_goes_on_after_a_restart_without_waiting_for_a_timeout(own_broker):
    """benchmarks/broker_restart.py times this, on three brokers too."""
    kafka, pipelines = own_broker
    pipeline = pipelines[1]
    pipeline.kafka["timeout_seconds"] = 900
    with traffic(pipeline, rate=200) as sent:
        pipeline.start()
        until(pipeline.committed)
        kafka.stop(how=signal.SIGTERM)
        kafka.start()
        sent_by_then = len(sent)
        until(lambda: pipeline.committed() > sent_by_then)
    until(lambda: pipeline.ids() == Counter(sent))

"""Brokers that refuse, vanish and return."""

import signal
from collections import Counter

import pytest

from tests.support.apache_kafka import ApacheKafka, free_ports
from tests.support.pipeline import Pipeline, comments
from tests.support.shared_kafka import require_kafka
from tests.support.workers import until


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


def test_workers_outlast_a_short_outage_and_give_up_on_a_long_one(tmp_path_factory):
    """Both clients and both modes at once, since the broker is this test's own and slow to start."""
    require_kafka()
    with ApacheKafka() as kafka:
        pipelines = [
            Pipeline(kafka.address, kafka.admin(), tmp_path_factory.mktemp("outage"), client, delivery)
            for client in ("confluent", "kafka-python")
            for delivery in ("at-least-once", "exactly-once")
        ]
        try:
            for pipeline in pipelines:
                pipeline.create_all()
                pipeline.kafka["timeout_seconds"] = 5
            patient = [pipeline.start() for pipeline in pipelines]
            until(lambda: all(worker.ready() for worker in patient))
            for pipeline in pipelines:
                pipeline.health["give_up_seconds"] = 1
            impatient = [pipeline.start() for pipeline in pipelines]
            until(lambda: all(worker.ready() for worker in impatient))
            for pipeline in pipelines:
                pipeline.send(comments(3000))

            kafka.stop(how=signal.SIGKILL)
            until(lambda: not any(worker.ready() for worker in patient))
            assert all(worker.get("/healthz")[0] == 200 for worker in patient)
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
        finally:
            for pipeline in pipelines:
                pipeline.close()

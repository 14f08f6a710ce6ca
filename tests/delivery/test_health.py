"""What an operator sees while a worker runs."""

import json
import os
import shutil
from collections import Counter
from threading import Event

import pytest
from confluent_kafka import TopicPartition

from tests.support.pipeline import comment, comments
from tests.support.workers import until
from tingfeng.models.model import load


def test_idle_is_healthy_and_a_stuck_partition_is_not(pipeline):
    pipeline.health["stall_seconds"] = 2
    pipeline.create_all()
    worker = pipeline.start()
    until(lambda: worker.health()["state"] == "idle" and worker.ready())

    producer = pipeline.producer(transactional_id=pipeline.group)
    producer.init_transactions(30)
    producer.begin_transaction()
    producer.produce(pipeline.input, comment(0), partition=1)
    producer.flush(60)
    pipeline.send(comments(10, 1))  # Half of them wait behind the open transaction.
    until(lambda: worker.health()["problems"] == [f"partition {pipeline.input}/1 is stuck at offset 0"])
    assert (worker.get("/healthz")[0], worker.get("/readyz")[0]) == (200, 503)
    assert worker.metric("tingfeng_consumer_lag") == [0, 6]
    assert [seconds > 2 for seconds in worker.metric("tingfeng_partition_stalled_seconds")] == [False, True]

    producer.commit_transaction()
    until(lambda: worker.health()["state"] == "idle")
    assert pipeline.ids() == Counter(range(11))


@pytest.mark.parametrize("client", ["confluent"])
def test_a_loop_that_hangs_is_not_alive(pipeline):
    pipeline.health["stall_seconds"] = 1
    pipeline.create_all()
    worker, release = pipeline.start(), Event()
    until(worker.ready)
    worker.worker.routes[0].refresh = lambda: release.wait(120)
    until(lambda: worker.get("/healthz")[0] == 503)
    assert worker.health()["state"] == "stuck"
    release.set()
    until(worker.ready)


def test_an_input_that_does_not_exist_yet_is_awaited_and_not_created(pipeline):
    pipeline.create(pipeline.output)
    worker = pipeline.start()
    until(lambda: worker.health()["problems"] == [f"topic '{pipeline.input}' does not exist"])
    pipeline.create_all()
    pipeline.send(comments(4))
    pipeline.catch_up()
    until(worker.ready)


def test_offsets_that_aged_out_are_logged_and_counted(pipeline, caplog):
    pipeline.create_all()
    pipeline.send(comments(20))
    pipeline.run()
    pipeline.send(comments(60, 20))
    some, all_ = TopicPartition(pipeline.input, 0, 17), TopicPartition(pipeline.input, 1, 40)
    for deleted in pipeline.admin.delete_records([some, all_]).values():
        deleted.result(60)
    worker = pipeline.start()
    until(lambda: worker.metric("tingfeng_offsets_aged_out_total") == [7 + 30])
    until(lambda: worker.health()["state"] == "idle")
    assert worker.metric("tingfeng_offsets_aged_out_total") == [7 + 30]
    assert f"{pipeline.input}/0: 7 offsets before 17 aged out" in caplog.text
    assert len(pipeline.results()) == 20 + 23


def test_a_changed_schema_pauses_its_topic_only_and_a_restart_resumes_it(pipeline):
    other = pipeline.topic("other")
    pipeline.create(other)
    pipeline.create_all()
    pipeline.routes.append(pipeline.route | {"name": "other", "input": [other]})
    pipeline.health["pause_after_bad_records"] = 50
    renamed = [b'{"id": %d, "body": "ok"}' % number for number in range(1000, 2000)]
    pipeline.send([comment(0), *renamed[:49], comment(1), *renamed], partition=0)

    worker = pipeline.start()
    until(lambda: worker.metric("tingfeng_topic_paused", topic=pipeline.input) == [1])
    pipeline.send(comments(10, 10), other)
    pipeline.catch_up(other)
    assert not worker.ready()
    assert f"topic '{pipeline.input}' is paused" in worker.health()["problems"][0]
    worker.stop()
    drained = len(pipeline.read(pipeline.dead)) - 49
    assert 0 <= drained < 50
    assert pipeline.committed() == 51 + drained

    pipeline.route["text_field"] = "body"
    pipeline.run()
    assert pipeline.ids() == Counter([0, 1, *range(10, 20), *range(1000 + drained, 2000)])


def test_a_model_is_swapped_as_kubernetes_does_and_a_truncated_one_refused(pipeline, tmp_path):
    for name in ("sentiment", "hotline"):
        (tmp_path / name).mkdir()
        load(f"starter:{name}").save(tmp_path / name / "model")
    shutil.copytree(tmp_path / "sentiment", tmp_path / "truncated")
    os.truncate(tmp_path / "truncated/model", 1000)

    def mount(name):
        (tmp_path / "..next").symlink_to(name)
        (tmp_path / "..next").replace(tmp_path / "..data")

    def model_of_the_next_result(number):
        pipeline.send([comment(number)])
        pipeline.catch_up()
        return next(result["model"] for result in pipeline.results() if result["id"] == number)

    mount("sentiment")
    (tmp_path / "model").symlink_to("..data/model")
    pipeline.route["model"] = tmp_path / "model"
    pipeline.create_all()
    worker = pipeline.start()
    old = model_of_the_next_result(1)
    mount("truncated")
    until(lambda: worker.metric("tingfeng_model_reload_failures_total") == [1])
    assert model_of_the_next_result(2) == old
    mount("hotline")
    until(lambda: not worker.metric("tingfeng_model_info", model=old))
    assert model_of_the_next_result(3) == load(tmp_path / "model").name


@pytest.mark.parametrize("client", ["confluent"])
def test_logs_can_be_json_and_hold_no_message_text(pipeline):
    pipeline.create_all()
    pipeline.send([comment(1, "confidential"), b"confidential"])
    worker = pipeline.spawn("--log-format", "json")
    pipeline.catch_up()
    worker.stop()
    lines = [json.loads(line) for line in worker.log.splitlines()]
    assert (lines[-1]["level"], lines[-1]["message"]) == ("info", "stopped")
    assert "confidential" not in worker.log

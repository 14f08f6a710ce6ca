"""Workers that stop, die, freeze and join."""

import signal
import time
from collections import Counter
from threading import Event

import pytest
from confluent_kafka.admin import NewPartitions

from tests.support.loads import traffic
from tests.support.pipeline import comments
from tests.support.workers import options_for, until

both_deliveries = pytest.mark.parametrize("delivery", ["at-least-once", "exactly-once"])


def partitions_held(workers):
    return sorted(len(worker.metric("tingfeng_consumer_lag")) for worker in workers)


@pytest.mark.parametrize(
    ("delivery", "how"), [("at-least-once", signal.SIGTERM), ("exactly-once", signal.SIGINT)]
)
def test_a_signal_under_load_commits_leaves_and_repeats_nothing(pipeline, how):
    pipeline.create_all()
    with traffic(pipeline) as sent:
        worker = pipeline.spawn()
        until(lambda: pipeline.end(pipeline.output) > 500)
        worker.stop(how)
        assert (
            not pipeline.admin.describe_consumer_groups([pipeline.group])[pipeline.group].result(60).members
        )
        until(lambda: pipeline.committed() == len(pipeline.results()))
    pipeline.run()
    until(lambda: pipeline.ids() == Counter(sent))


def test_a_stop_in_mid_join_does_not_cost_the_other_worker_its_last_commit(pipeline, caplog):
    # The group learns of a join at a heartbeat, so a slow one keeps the second worker joining.
    pipeline.kafka["options"] = options_for(pipeline.client, heartbeat_interval_ms=2000)
    pipeline.create_all()

    def group():
        return pipeline.admin.describe_consumer_groups([pipeline.group])[pipeline.group].result(60)

    with traffic(pipeline):
        first = pipeline.start_ready()
        second = pipeline.start()
        until(lambda: len(group().members) == 2)
        second.stop()
        first.stop()
    assert "left for the next worker" not in caplog.text
    assert not group().members
    assert pipeline.committed() == len(pipeline.results())


def test_a_kill_before_the_first_commit_loses_nothing(pipeline):
    pipeline.create_all()
    pipeline.send(comments(5000))
    worker = pipeline.spawn()
    deadline = time.monotonic() + 180
    while "assigned" not in worker.log:
        assert worker.process.poll() is None, worker.log
        assert time.monotonic() < deadline
        time.sleep(0.002)
    worker.kill()
    pipeline.send(comments(100, 5000))
    pipeline.run()
    assert pipeline.ids().keys() == set(range(5100))


@both_deliveries
def test_a_rolling_restart_settles_with_a_healthy_spare(pipeline, delivery):
    pipeline.create_all(partitions=2)
    with traffic(pipeline) as sent:
        workers = [pipeline.start() for _ in range(3)]
        for _ in range(3):
            until(lambda: all(worker.ready() for worker in workers))
            workers.pop(0).stop()
            workers.append(pipeline.start())
        until(lambda: partitions_held(workers) == [0, 1, 1] and all(worker.ready() for worker in workers))
    pipeline.catch_up()
    until(lambda: pipeline.ids().keys() == set(sent))
    if delivery == "exactly-once":
        assert pipeline.ids() == Counter(sent)
    first_sightings = list(dict.fromkeys(result["id"] for result in pipeline.results()))
    for key in range(50):
        assert [number for number in first_sightings if number % 50 == key] == sent[key::50]


def test_series_follow_partitions_that_are_revoked_or_added(pipeline):
    pipeline.create_all(partitions=2)
    first = pipeline.start()
    until(lambda: partitions_held([first]) == [2])
    second = pipeline.start()
    until(lambda: partitions_held([first, second]) == [1, 1])
    pipeline.admin.create_partitions([NewPartitions(pipeline.input, 4)])[pipeline.input].result(60)
    until(lambda: len(pipeline.partitions(pipeline.input)) == 4)
    pipeline.send(comments(40))
    pipeline.catch_up()
    until(lambda: partitions_held([first, second]) == [2, 2])
    assert pipeline.ids() == Counter(range(40))


@pytest.mark.parametrize("delivery", ["exactly-once"])
def test_a_worker_that_wakes_after_its_eviction_cannot_commit(pipeline, client, caplog):
    pipeline.kafka["options"] = options_for(
        client, session_timeout_ms=2000, heartbeat_interval_ms=300, max_poll_interval_ms=2000
    )
    pipeline.create_all()
    pipeline.send(comments(100))
    asleep, wake = Event(), Event()

    def sleep_in_the_first_batch(worker):
        process = worker.routes[0].process
        worker.routes[0].process = lambda batch: (asleep.set(), wake.wait(120), process(batch))[-1]

    zombie = pipeline.start(prepare=sleep_in_the_first_batch)
    asleep.wait(60)
    pipeline.run()
    wake.set()
    until(lambda: "Starting again" in caplog.text and zombie.ready())
    assert pipeline.ids() == Counter(range(100))


def test_a_slow_model_behind_a_backlog_keeps_its_place(pipeline, client, caplog):
    pipeline.kafka["options"] = options_for(
        client, session_timeout_ms=3000, heartbeat_interval_ms=300, max_poll_interval_ms=3000
    )
    pipeline.create_all()
    pipeline.send(comments(500))
    sizes = []

    def slow_down(worker):
        process = worker.routes[0].process

        def slowly(batch):
            sizes.append(len(batch.offsets))
            time.sleep(0.008 * sizes[-1])
            return process(batch)

        worker.routes[0].process = slowly

    pipeline.start(prepare=slow_down)
    pipeline.catch_up()
    assert max(sizes) <= 125
    assert "Starting again" not in caplog.text
    assert pipeline.ids() == Counter(range(500))

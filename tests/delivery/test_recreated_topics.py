"""Topics that are deleted and created again under the same name."""

import json
import signal
from collections import Counter

import pytest

from tests.support.pipeline import comment, comments
from tests.support.workers import options_for, until

both_deliveries = pytest.mark.parametrize("delivery", ["at-least-once", "exactly-once"])


def distinct(results):
    """The ids that are left after removing duplicates as docs/delivery.md says."""
    kept = {(each["route"], each["topic_id"], each["source"]): each["id"] for each in results}
    return sorted(kept.values())


@both_deliveries
def test_under_a_running_worker_that_is_then_stopped(pipeline, tingfeng):
    pipeline.create_all()
    pipeline.send(comments(500))
    worker = pipeline.start()
    pipeline.catch_up()
    pipeline.recreate()
    pipeline.send(comments(100, 500), partition=0)
    until(lambda: len(pipeline.ids()) == 600)
    worker.stop()
    pipeline.send(comments(900, 600))
    pipeline.run()
    until(lambda: distinct(pipeline.results()) == list(range(1500)))
    assert "1,000 records audited: 0 missing" in tingfeng("audit").output


@both_deliveries
def test_filled_past_the_old_offset_while_the_worker_is_frozen(pipeline, delivery):
    pipeline.kafka["options"] |= options_for(pipeline.client, session_timeout_ms=30_000)
    pipeline.create_all()
    pipeline.send(comments(500))
    worker = pipeline.spawn()
    pipeline.catch_up()
    worker.process.send_signal(signal.SIGSTOP)
    pipeline.recreate()
    pipeline.send(comments(1000, 500))
    worker.process.send_signal(signal.SIGCONT)
    until(lambda: len(pipeline.ids()) == 1500)
    worker.stop()
    assert distinct(pipeline.results()) == list(range(1500))
    assert delivery == "at-least-once" or pipeline.ids() == Counter(range(1500))
    assert "deleted and created again" in worker.log


def test_while_no_worker_runs_the_audit_takes_no_old_result_for_a_new_one(pipeline, tingfeng):
    pipeline.create_all(partitions=1)
    pipeline.send([*comments(8), b"{bad", None])
    pipeline.run()
    pipeline.recreate()
    pipeline.send(comments(12, 8))
    pipeline.commit(10)
    pipeline.run()
    assert f"{pipeline.input}/0 missing: 0-9" in tingfeng("audit").output
    pipeline.commit(0)
    pipeline.run()
    assert distinct(pipeline.results()) == list(range(20))
    assert "12 records audited: 0 missing, 2 duplicated" in tingfeng("audit").output
    assert {each["source"] for each in pipeline.results()} == {f"{pipeline.input}/0/{n}" for n in range(12)}


def test_a_commit_for_an_earlier_topic_does_not_count_and_one_without_an_id_does(pipeline, tingfeng):
    pipeline.create_all(partitions=1)
    pipeline.send(comments(10))
    pipeline.commit(6)
    pipeline.run()
    assert pipeline.ids() == Counter(range(6, 10))

    pipeline.commit(6, json.dumps({"topic_id": "earlier"}))
    said = tingfeng("check").output
    assert "10 records behind" in said, said
    assert "offset 6 belongs to an earlier topic" in said
    assert "10 later offsets are not audited" in tingfeng("audit").output
    pipeline.run()
    assert pipeline.ids().keys() == set(range(10))


def test_an_offset_past_the_end_is_reported_and_replaced_at_once(pipeline, tingfeng, caplog):
    pipeline.create_all(partitions=1)
    pipeline.commit(500)
    assert "offset 500 is past its end, 0" in tingfeng("check").output
    pipeline.run()
    assert "offset 500 is past its end, 0" in caplog.text
    assert pipeline.committed() == 0


def test_a_replay_does_not_fetch_the_new_topics_record_for_an_old_letter(pipeline, tingfeng):
    pipeline.route["redact"] = True
    pipeline.create_all(partitions=1)
    pipeline.send([b"{bad"], timestamp=1_700_000_000_000)
    pipeline.run()
    pipeline.recreate()
    pipeline.send([comment(1)], timestamp=1_700_000_000_000)
    assert "0 labelled, 0 still bad, 1 no longer in" in tingfeng("dead-letters replay").output
    assert not pipeline.results()


def test_alerts_for_one_source_in_two_topics_have_two_ids(pipeline):
    alerts = pipeline.topic("alerts")
    pipeline.route["alerts"] = [{"name": "fire", "topic": alerts, "words": ["起火"]}]
    pipeline.create(alerts)
    pipeline.create_all(partitions=1)
    for number in range(2):
        pipeline.send([comment(number, "电池起火")])
        pipeline.run()
        pipeline.recreate()
    found = pipeline.results(alerts)
    assert [len({each[key] for each in found}) for key in ("source", "topic_id", "alert_id")] == [1, 2, 2]


def test_a_deleted_output_is_reported(pipeline, tingfeng, caplog):
    pipeline.create_all()
    pipeline.send(comments(4))
    worker = pipeline.start_ready()
    pipeline.catch_up()
    pipeline.delete(pipeline.output)
    until(lambda: pipeline.output in caplog.text and "was deleted" in caplog.text)
    tingfeng("topics")
    until(lambda: "what it held is gone" in caplog.text and worker.ready())
    assert f"its output '{pipeline.output}' was deleted" in tingfeng("check").output

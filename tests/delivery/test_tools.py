"""`topics`, `check`, `audit` and `dead-letters`."""

import json
from collections import Counter

import pytest
from confluent_kafka import TopicPartition

from tests.support.pipeline import comment, comments
from tests.support.workers import until
from tingfeng.errors import TingfengError


def test_topics_creates_what_is_missing_and_leaves_the_rest(pipeline, tingfeng):
    alerts = pipeline.topic("alerts")
    pipeline.route["alerts"] = [{"name": "fire", "topic": alerts, "words": ["起火"]}]
    pipeline.create(pipeline.input, partitions=1)
    with pytest.raises(TingfengError, match=f"could not create topic '{alerts}' .*[Rr]eplication ?[Ff]actor"):
        tingfeng("topics", "--replicas", 2)
    assert tingfeng("topics", "--partitions", 3).output.splitlines()[:-1] == [
        f"exists   {pipeline.input}: 1 partitions",
        *(f"created  {topic}: 3 partitions" for topic in (alerts, pipeline.output, pipeline.dead)),
    ]
    assert tingfeng("check").exit_code == 0


def test_check_passes_a_good_config_and_commits_nothing(pipeline, tingfeng):
    pipeline.create_all()
    pipeline.send([*comments(9), b"{bad"])
    outcome = tingfeng("check")
    assert outcome.exit_code == 0
    assert "1 of the last 10 would be dead letters" in outcome.output
    assert pipeline.committed() == 0
    assert pipeline.group not in {
        each.group_id for each in pipeline.admin.list_consumer_groups().result(60).valid
    }


def test_check_finds_every_problem_at_once_and_creates_nothing(pipeline, tingfeng):
    pipeline.create(pipeline.input, pipeline.dead)
    pipeline.send(comments(10))
    pipeline.route |= {"text_field": "body", "model": pipeline.folder / "config.toml"}
    pipeline.route["alerts"] = [{"name": "loop", "topic": pipeline.input, "words": ["x"]}]
    outcome = tingfeng("check")
    failed = [line for line in outcome.output.splitlines() if line.startswith("failed")]
    expected = ["feeds its own input", "model of r", f"{pipeline.output}: does not exist", "no field 'body'"]
    assert [words in line for words, line in zip(expected, failed, strict=True)] == [True] * 4
    assert outcome.exit_code == 1
    assert pipeline.output not in pipeline.admin.list_topics(timeout=30).topics


def test_audit_lists_gaps_and_duplicates(pipeline, tingfeng):
    pipeline.create_all(partitions=1)
    pipeline.send([*comments(8), b"{bad", None])
    pipeline.run()
    clean = tingfeng("audit")
    assert (clean.exit_code, "10 records audited: 0 missing, 0 duplicated" in clean.output) == (0, True)

    pipeline.commit(7)
    pipeline.run()
    pipeline.send(comments(10))
    pipeline.commit(15)
    pipeline.run()
    pipeline.send(comments(2))
    outcome = tingfeng("audit")
    assert outcome.exit_code == 1
    assert f"{pipeline.input}/0 missing: 10-14" in outcome.output
    assert f"{pipeline.input}/0 duplicated: 7-9" in outcome.output
    assert "2 later offsets are not audited" in outcome.output

    part = json.loads(tingfeng("audit", "--json", "--from-offset", 9, "--to-offset", 11).output)
    assert (part["missing"], part["duplicated"], part["partitions"][0]["records"]) == (2, 1, 3)
    assert "0 records audited" in tingfeng("audit", "--since", "2999-01-01").output.splitlines()[-1]


def test_audit_expects_nothing_of_aborted_records_or_open_transactions(pipeline, tingfeng):
    pipeline.create_all(partitions=1)
    producer = pipeline.producer(transactional_id=pipeline.group)
    producer.init_transactions(30)
    producer.begin_transaction()
    producer.produce(pipeline.input, comment(0))
    producer.flush(60)
    producer.abort_transaction()
    pipeline.send(comments(3, 1))
    pipeline.run()
    producer.begin_transaction()
    producer.produce(pipeline.output, b"unfinished")
    producer.flush(60)
    assert "3 records audited: 0 missing" in tingfeng("audit").output


@pytest.mark.parametrize(("delivery", "redact"), [("at-least-once", True), ("exactly-once", False)])
def test_dead_letters_are_listed_and_replayed_once(pipeline, tingfeng, redact):
    pipeline.route["redact"] = redact
    pipeline.create_all(partitions=1)
    gbk = [comment(number).decode().encode("gbk") for number in (1, 2)]
    pipeline.send([comment(0), *gbk, b"{bad"], key=b"k")
    pipeline.run()

    def waiting():
        return {
            each["reason"]: each["count"]
            for each in json.loads(tingfeng("dead-letters list", "--json").output)
        }

    until(lambda: waiting() == {"wrong_encoding": 2, "invalid_json": 1})
    pipeline.route["encoding"] = "gbk"
    assert tingfeng("dead-letters replay").output == "r: 2 labelled, 1 still bad\n"
    until(lambda: waiting() == {"invalid_json": 1})
    assert tingfeng("dead-letters replay").output == "r: 0 labelled, 1 still bad\n"
    assert [(each["id"], each["source"]) for each in pipeline.results()] == [
        (n, f"{pipeline.input}/0/{n}") for n in range(3)
    ]
    until(lambda: "4 records audited: 0 missing, 0 duplicated" in tingfeng("audit").output)
    assert pipeline.end() == 4


def test_a_pointer_to_a_deleted_record_stays_a_dead_letter(pipeline, tingfeng):
    pipeline.route["redact"] = True
    pipeline.create_all(partitions=1)
    pipeline.send([b"{bad"])
    pipeline.run()
    for deleted in pipeline.admin.delete_records([TopicPartition(pipeline.input, 0, 1)]).values():
        deleted.result(60)
    assert "1 no longer in their source topic" in tingfeng("dead-letters replay").output
    assert "1  invalid_json" in tingfeng("dead-letters list").output
    assert pipeline.ids() == Counter()

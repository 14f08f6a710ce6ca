"""Configs that meet in one consumer group."""

from collections import Counter

from tests.support.pipeline import comments
from tests.support.workers import until


def other_route(pipeline, **changes):
    output = pipeline.topic("other")
    pipeline.create(output, f"{output}.dead")
    return pipeline.route | {"output": output} | changes


def test_a_second_config_on_the_same_topic_is_refused(pipeline, tingfeng):
    pipeline.create_all()
    first = pipeline.start_ready()
    pipeline.routes = [other_route(pipeline)]
    assert "its own `kafka.group`" in pipeline.start().error()
    outcome = tingfeng("check")
    assert (outcome.exit_code, "through other routes" in outcome.output) == (1, True)
    pipeline.send(comments(20))
    pipeline.catch_up()
    assert pipeline.ids() == Counter(range(20))

    first.stop()
    pipeline.send(comments(4, 20))
    pipeline.run()
    assert sorted(each["id"] for each in pipeline.results(pipeline.topic("other"))) == [20, 21, 22, 23]


def test_of_two_configs_that_start_together_no_more_than_one_runs(pipeline):
    pipeline.create_all()
    other = other_route(pipeline)
    workers = [pipeline.start()]
    pipeline.routes = [other]
    workers.append(pipeline.start())
    ended = until(lambda: [worker for worker in workers if not worker.is_running()])
    assert "through other routes" in ended[0].error()


def test_configs_that_read_different_topics_may_share_a_group(pipeline):
    more = pipeline.topic("more")
    pipeline.create(more)
    pipeline.create_all()
    pipeline.start_ready()
    pipeline.routes = [other_route(pipeline, input=[more])]
    pipeline.start_ready()
    pipeline.send(comments(4), more)
    pipeline.catch_up(more)
    assert len(pipeline.results(pipeline.topic("other"))) == 4


def test_a_rolling_change_adds_a_route_and_says_where_it_starts(pipeline, tingfeng, caplog):
    pipeline.create_all()
    pipeline.send(comments(20))
    old = pipeline.start()
    pipeline.catch_up()
    pipeline.routes = [pipeline.route | {"model": "starter:hotline"}, other_route(pipeline, name="added")]
    outcome = tingfeng("check")
    pipeline.start_ready()
    old.stop()
    assert outcome.exit_code == 0
    for said in (outcome.output, caplog.text):
        assert f"route 'added' is new to group '{pipeline.group}'" in said
        assert f"({pipeline.input}/0 at 10, {pipeline.input}/1 at 10)" in said
        assert "a new `kafka.group`" in said
        assert "route 'r'" not in said

    pipeline.send(comments(4, 20))
    pipeline.catch_up()
    assert pipeline.ids() == Counter(range(24))
    assert "warning" not in tingfeng("check").output


def test_a_route_added_to_commits_that_name_no_routes_is_reported(pipeline, tingfeng):
    pipeline.create_all(partitions=1)
    pipeline.send(comments(5))
    pipeline.commit(5)
    assert f"It starts where the group is ({pipeline.input}/0 at 5)" in tingfeng("check").output

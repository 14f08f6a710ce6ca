"""A short version of benchmarks/fault_run.py. Its broker is shared, so it is not restarted here."""

import pytest

from benchmarks.faults.count import count, owed_for
from benchmarks.faults.storm import Storm
from tests.support.pipeline import comments


@pytest.mark.parametrize(
    ("client", "delivery"), [("confluent", "exactly-once"), ("kafka-python", "at-least-once")]
)
def test_nothing_is_lost_under_faults(pipeline, delivery):
    counted = Storm(pipeline, seed=1).run(records=10_000, faults=7)
    assert (counted.inputs, counted.lost, counted.unexpected, counted.out_of_order) == (10_000, 0, 0, 0)
    assert counted.dead_letters > 0
    assert counted.alerts > 0
    assert delivery == "at-least-once" or counted.duplicates == 0


@pytest.mark.parametrize("client", ["confluent"])
def test_committing_before_the_acknowledgement_is_caught(pipeline):
    alerts = pipeline.topic("alerts")
    pipeline.create(alerts, pipeline.output, cleanup_policy="compact")  # It refuses records that have no key.
    pipeline.create_all()
    pipeline.send(comments(100))
    assert pipeline.spawn(module="benchmarks.faults.hasty").process.wait(90) == 1
    pipeline.alter(pipeline.output, "cleanup.policy", "delete")
    pipeline.run()
    owed = owed_for(pipeline.address, pipeline.admin, pipeline.input, "起火")
    assert count(pipeline.address, owed, pipeline.output, pipeline.dead, alerts).lost > 0

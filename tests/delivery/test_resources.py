"""What a worker needs of its machine."""

import itertools

import pytest

from tests.support.loads import fill_backlog, throttle_output, unique_comments
from tests.support.workers import until


def test_memory_is_bounded_behind_a_backlog_with_a_slow_output(pipeline):
    pipeline.create_all(partitions=12)
    fill_backlog(pipeline, megabytes=400)
    throttle_output(pipeline)
    worker = pipeline.spawn()
    until(lambda: pipeline.committed() > 2500)
    assert worker.megabytes("VmHWM") < 400
    assert pipeline.committed() < pipeline.end() / 2
    pipeline.admin.delete_topics([pipeline.input])[pipeline.input].result()


@pytest.mark.parametrize(("client", "records"), [("confluent", 1_000_000), ("kafka-python", 100_000)])
def test_memory_is_flat_over_unique_links_and_ids(pipeline, records):
    pipeline.create_all()
    worker, stream, sizes = pipeline.spawn(), unique_comments(), []
    for _ in range(4):
        pipeline.send(itertools.islice(stream, records // 4), compression_type="lz4")
        pipeline.catch_up()
        sizes.append(worker.megabytes())
    assert sizes[-1] < sizes[1] + 25

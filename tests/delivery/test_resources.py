"""What a worker needs of its machine."""

import itertools
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.loads import fill_backlog, throttle_output, unique_comments
from tests.support.pipeline import comments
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


@pytest.mark.parametrize("client", ["confluent"])
def test_a_user_who_is_not_root_on_a_read_only_file_system(pipeline):
    """With one client only, because no cache can be used and the kernels have to compile."""
    script = 'mount -o remount,bind,ro / && exec unshare --map-user=1000 "$@"'
    sandbox = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    probe = f"import os; assert os.getuid() and not os.access({__file__!r}, os.W_OK)"
    if sys.platform != "linux" or subprocess.run([*sandbox, sys.executable, "-c", probe]).returncode:
        pytest.skip(
            "a read-only file system needs `unshare`, user namespaces and a checkout on the root mount"
        )
    pipeline.create_all()
    pipeline.send(comments(10))
    worker = pipeline.spawn(wrapper=sandbox)
    assert worker.url
    pipeline.catch_up()
    worker.stop()
    assert pipeline.ids() == Counter(range(10))
    assert "Traceback" not in worker.log

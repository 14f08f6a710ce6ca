"""What a worker needs of its machine."""

import gc
import itertools
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.loads import fill_backlog, throttle_output, unique_comments
from tests.support.pipeline import comments
from tests.support.workers import until
from tingfeng.worker.delivery.batch_size import TARGET_BYTES


def test_behind_a_slow_output_the_worker_does_not_read_ahead(pipeline):
    """benchmarks/soak.py measures the memory, behind gigabytes."""
    pipeline.create_all()
    fill_backlog(pipeline, megabytes=60)
    throttle_output(pipeline)
    worker = pipeline.start()
    until(lambda: pipeline.committed() > 1000)
    read, published = worker.metric("tingfeng_records_total")[0], pipeline.end(pipeline.output)
    assert read - published <= 2 * TARGET_BYTES / 10_000
    pipeline.stop_workers()
    pipeline.delete(pipeline.input)


def test_nothing_is_kept_of_unique_links_and_ids(pipeline):
    """benchmarks/soak.py does the same with over a million records."""
    pipeline.create_all()
    worker, stream, blocks = pipeline.start(), unique_comments(), []
    for _ in range(3):
        pipeline.send(itertools.islice(stream, 10_000))
        pipeline.catch_up()
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    worker.stop()
    assert blocks[2] - blocks[0] < 10_000  # One object a record would make it 20,000.


@pytest.mark.parametrize("client", ["confluent"])
def test_a_user_who_is_not_root_on_a_read_only_file_system(pipeline):
    """With one client only, because no cache can be used and the kernels have to compile."""
    script = 'mount -o remount,bind,ro / && exec unshare --map-user=1000 "$@"'
    sandbox = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    probe = f"import os; assert os.getuid() and not os.access({__file__!r}, os.W_OK)"
    if (
        sys.platform != "linux"
        or subprocess.run([*sandbox, sys.executable, "-c", probe], timeout=60).returncode
    ):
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

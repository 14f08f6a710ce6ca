import subprocess
import sys

import pytest

LOOP = """
import time
from tingfeng.worker.monitoring import watchdog
from tingfeng.worker.config.settings import HealthConfig
from tingfeng.worker.monitoring.health import Health

def call_the_client(health):
    for _ in range(500):
        time.sleep(0.01)
        if {turning}:
            health.beat()

watchdog.LOOK_SECONDS = 0.02
health = Health(HealthConfig(stall_seconds=1))
watchdog.exit_when_stuck(health)
call_the_client(health)
"""


@pytest.mark.parametrize(("turning", "status"), [(True, 0), (False, 1)])
def test_only_a_stuck_loop_ends_the_process_and_says_where(turning, status):
    ended = subprocess.run(
        [sys.executable, "-c", LOOP.format(turning=turning)], capture_output=True, text=True
    )
    assert ended.returncode == status
    assert ("call_the_client. Exiting without a commit" in ended.stderr) != turning

"""When a loop that does not turn counts as stuck."""

import threading

import pytest

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import options
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.settings import HealthConfig
from tingfeng.worker.monitoring import health as health_module
from tingfeng.worker.monitoring.health import GRACE_LOOKS, Health


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(health_module, "time", made := Clock())
    return made


def look(health, times):
    for _ in range(times):
        health.look_at_the_loop()


def test_only_a_loop_that_stays_stuck_is_given_up_and_the_error_says_where(clock):
    health, inside, release = Health(HealthConfig()), threading.Event(), threading.Event()

    def call_the_client():
        health.beat()
        inside.set()
        release.wait(60)

    clock.now += 61
    look(health, GRACE_LOOKS - 1)
    threading.Thread(target=call_the_client).start()
    assert inside.wait(60)
    look(health, GRACE_LOOKS)
    clock.now += 61
    with pytest.raises(TingfengError, match=r"call_the_client.*Exiting without a commit"):
        look(health, GRACE_LOOKS)
    release.set()


def test_a_write_may_take_its_whole_timeout(clock):
    health, kafka = Health(HealthConfig()), KafkaConfig(timeout_seconds=900)
    with health.awaiting(kafka.publish_seconds):
        clock.now += 900
        look(health, GRACE_LOOKS)
        assert health.report().alive
        clock.now += kafka.publish_seconds
        assert not health.report().alive
    assert options.poll_interval_ms(kafka) > 1000 * kafka.publish_seconds

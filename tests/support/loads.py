"""A steady stream, and traffic that would make a careless worker's memory grow."""

import itertools
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from tests.support.apache_kafka import java
from tests.support.pipeline import comment
from tests.support.workers import options_for


@contextmanager
def traffic(pipeline, rate=1000):
    """Send a steady stream, and yield the list of its ids."""
    sent, done = [], Event()

    def send():
        producer = pipeline.producer()
        while not done.wait(10 / rate):
            for number in range(len(sent), len(sent) + 10):
                producer.produce(pipeline.input, comment(number), key=str(number % 50))
                sent.append(number)
        assert not producer.flush(60)

    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send)
        try:
            yield sent
        finally:
            done.set()
    sending.result()


def alert_on_live_calls(pipeline):
    """Give the route the only state that it can have: which calls have raised an alert."""
    alerts = pipeline.topic("alerts")
    pipeline.create(alerts)
    pipeline.route |= {"calls": "live", "alerts": [{"name": "slow", "topic": alerts, "words": ["太慢"]}]}


def unique_comments():
    """Endless, each with a link and a call id of its own."""
    for number in itertools.count():
        yield comment(f"call-{number}", f"送餐太慢了 https://example.com/{number:x} 订单 a{number}z")


def fill_backlog(pipeline, megabytes):
    """Records of 10 kB that do not compress away on their way out."""
    chance = random.Random(0)
    values = [comment(number, chance.randbytes(5000).hex()) for number in range(1000)]
    for _ in range(round(megabytes / 10)):
        pipeline.send(values)


def throttle_output(pipeline):
    """Have the broker hold the worker's writes to 2 MB a second."""
    pipeline.kafka["options"] |= options_for(pipeline.client, client_id=pipeline.group)
    quota = ["--alter", "--client", pipeline.group, "--add-config", "producer_byte_rate=2000000"]
    subprocess.run(
        java("kafka.admin.ConfigCommand", "--bootstrap-server", pipeline.address, *quota),
        check=True,
        capture_output=True,
        timeout=120,
    )

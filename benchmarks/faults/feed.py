"""The fault run's seeded input, let through a share at a time so that every fault meets traffic."""

import random
import threading
from contextlib import contextmanager

from tests.support.pipeline import comment

WATCH_WORD = "起火"
TEXTS = ["送餐太慢了，非常失望", "质量很好，强烈推荐", "今天下午三点开会", "great service, thank you"]


class Feed:
    def __init__(self, pipeline, seed):
        self._pipeline, self._chance = pipeline, random.Random(seed)
        self._lock, self._failures = threading.Lock(), []
        self._producer = self._connect()
        self.allowed = 0
        """Records that may have been sent by now."""
        self.sent = 0
        self.hurry = threading.Event()

    def _connect(self):
        return self._pipeline.producer(
            topic_metadata_refresh_interval_ms=1000, allow_auto_create_topics=False
        )

    def run(self, records, rate):
        for number in range(records):
            while number >= self.allowed and not self.hurry.wait(0.02):
                pass
            if number % 20 == 0:
                self.hurry.wait(20 / rate)
            roll = self._chance.random()
            text = WATCH_WORD if roll > 0.98 else self._chance.choice(TEXTS)
            value = b"{bad" if roll < 0.01 else comment(number, text)
            key = f"user{self._chance.randrange(1000)}"
            with self._lock:
                self._producer.produce(self._pipeline.input, value, key, on_delivery=self._note)
                self._producer.poll(0)
                self.sent += 1
        with self.held():
            pass

    def _note(self, error, _):
        if error:
            self._failures.append(error)

    @contextmanager
    def held(self):
        """All that was sent is in the topic, and nothing more is sent. A new producer goes on after."""
        with self._lock:
            assert not self._producer.flush(300)
            assert not self._failures, self._failures[0]
            yield
            self._producer = self._connect()

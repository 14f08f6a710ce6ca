"""What the demo sends: samples at a pace one can read, and what is typed into the page."""

import random
import time
from collections.abc import Mapping
from itertools import count, cycle
from pathlib import Path
from queue import Queue

import msgspec

from tingfeng.errors import TingfengError
from tingfeng.worker.topics import Write

SAMPLES_A_SECOND = {"comments": 3.0, "calls": 1.5}
"""By topic."""
PATIENCE_SECONDS = 30
MAX_WAITING = 20
MAX_CHARS = 500
"""Of a typed message, and of what is shown of any other."""
SAMPLE_PREFIX, TYPED_PREFIX = "sample-", "typed-"


def samples(topic: str) -> list[str]:
    _header, *lines = (Path(__file__).parent / "samples" / f"{topic}.txt").read_text("utf-8").splitlines()
    return lines


class Traffic:
    """Only `enqueue` is for other threads."""

    def __init__(self, writers: Mapping[str, Write]) -> None:
        self.topics = list(writers)
        self._typed: Queue[tuple[str, str, str]] = Queue(MAX_WAITING)
        self._writers = writers
        self._samples = {topic: cycle(samples(topic)) for topic in writers}
        self._due = dict.fromkeys(writers, 0.0)
        self._numbers = count(1)
        self._random = random.Random(0)
        self._unanswered: dict[str, float] = {}

    def enqueue(self, topic: str, text: str) -> str:
        """Return the id that the message will be sent with. Raises `queue.Full`."""
        message_id = f"{TYPED_PREFIX}{next(self._numbers)}"
        self._typed.put_nowait((topic, message_id, text))
        return message_id

    def send_due(self) -> None:
        now = time.monotonic()
        for topic, due in self._due.items():
            if now >= due:
                self._due[topic] = now + self._random.uniform(0.4, 1.4) / SAMPLES_A_SECOND[topic]
                self._send(topic, f"{SAMPLE_PREFIX}{next(self._numbers)}", next(self._samples[topic]))
        for _ in range(self._typed.qsize()):
            self._send(*self._typed.get())

    def answered(self, message_id: str) -> None:
        self._unanswered.pop(message_id, None)

    def all_answered(self) -> bool:
        """Raises once a message has gone without its result for too long."""
        for message_id, sent_at in self._unanswered.items():
            if time.monotonic() - sent_at > PATIENCE_SECONDS:
                raise TingfengError(
                    f"no result came for {message_id} in {PATIENCE_SECONDS} s; any warning above says why"
                )
        return not self._unanswered

    def _send(self, topic: str, message_id: str, text: str) -> None:
        self._writers[topic]([message_id.encode()], [msgspec.json.encode({"id": message_id, "text": text})])
        self._unanswered[message_id] = time.monotonic()

"""Notices when a broker leaves a transactional producer's metadata.

librdkafka then retires its handle for that broker, but keeps it cached if the broker coordinated the group.
`send_offsets_to_transaction` waits on that handle for ever, whatever its timeout (librdkafka issue 5511).
So a producer that has seen a broker leave must be replaced.
"""

import threading
from contextlib import suppress

from confluent_kafka import KafkaException, Producer

from tingfeng.worker.clients import deadlines

LOOK_SECONDS = 0.5


class BrokerWatch:
    def __init__(self, producer: Producer, topic: str) -> None:
        """`topic` is one that the producer writes to, since asking about no topic lists them all."""
        self.broker_left = False
        self._closed = threading.Event()
        deadlines.in_background("watch the brokers", lambda: self._watch(producer, topic))

    def _watch(self, producer: Producer, topic: str) -> None:
        known: set[int] = set()
        while not self.broker_left and not self._closed.is_set():
            with suppress(KafkaException):
                brokers = set(producer.list_topics(topic, timeout=2 * LOOK_SECONDS).brokers)
                self.broker_left, known = not known <= brokers, brokers
            self._closed.wait(LOOK_SECONDS)

    def close(self) -> None:
        self._closed.set()

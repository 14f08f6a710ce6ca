"""A Kafka broker inside this process, for the demo and for quick tests."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer


@contextmanager
def embedded_broker() -> Iterator[str]:
    """Yield the loopback address of librdkafka's mock cluster.

    Writing to a topic creates it, with four partitions that keep about 5 MiB each. Transactions are accepted
    but do nothing, and kafka-python needs `api_version = [2, 1]` in `[kafka.options]`.
    """
    with Producer({"test.mock.num.brokers": 1, "log_level": 0}) as host:
        (broker,) = host.list_topics(timeout=10).brokers.values()
        yield f"{broker.host}:{broker.port}"

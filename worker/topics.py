"""Read and write topics from a config, outside the worker's group. Nothing here commits."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from msgspec.structs import replace

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.interface import EARLIEST, LATEST, Cluster, Partition, Producer
from tingfeng.worker.clients.producers import Producers
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.faults import PassingFault
from tingfeng.worker.records import Batch

OffsetRanges = dict[Partition, range]
"""A range of offsets for each of some partitions."""

Write = Callable[[Sequence[bytes | None], Sequence[bytes | None]], None]

_POLL_RECORDS = 5000
_POLL_SECONDS = 0.1


class Topics:
    """Use it in a `with` block."""

    def __init__(self, kafka: KafkaConfig) -> None:
        self._kafka = kafka
        self._client = client_for(kafka)
        self.cluster: Cluster = self._client.open_cluster(kafka)

    def __enter__(self) -> "Topics":
        return self

    def __exit__(self, *_: object) -> None:
        self.cluster.close()

    def spans(self, topic: str, *, last: int | None = None) -> OffsetRanges:
        """What can be read now, or the `last` offsets of each partition. Empty if there is no such topic."""
        partitions = self.cluster.partitions(topic)
        starts = self.cluster.offsets(partitions, EARLIEST)
        ends = self.cluster.offsets(partitions, LATEST, stable=True)
        return {
            each: range(starts[each] if last is None else max(starts[each], ends[each] - last), ends[each])
            for each in partitions
        }

    def read(self, spans: OffsetRanges) -> Iterator[Batch]:
        """The committed records in these spans."""
        left = {partition: span for partition, span in spans.items() if span}
        if not left:
            return
        with closing(self._client.open_consumer(self._kafka)) as reader:
            reader.assign({partition: span.start for partition, span in left.items()})
            moved_at = time.monotonic()
            while left:
                batches = reader.poll(_POLL_RECORDS, _POLL_SECONDS)
                for batch in batches:
                    if (wanted := _within(batch, left)).offsets:
                        yield wanted
                done = [
                    each for each, position in reader.positions(left).items() if position >= left[each].stop
                ]
                reader.pause(done)
                left = {partition: span for partition, span in left.items() if partition not in done}
                if batches or done:
                    moved_at = time.monotonic()
                elif time.monotonic() - moved_at > self._kafka.timeout_seconds:
                    raise PassingFault(f"timed out reading {', '.join(map(str, left))}; is the cluster well?")

    def follow(self, topics: Sequence[str], *, last: int | None = 0) -> Iterator[Batch | None]:
        """Records as they arrive, after the `last` of each partition (None for all). Never ends.

        Yields None about ten times a second while nothing comes. A topic or partition that appears later is
        read from its start.
        """
        offsets = {
            each: span.start for topic in topics for each, span in self.spans(topic, last=last).items()
        }
        while True:
            with closing(self._client.open_consumer(self._kafka)) as reader:
                if offsets:
                    reader.assign(offsets)
                added: list[Partition] = []
                while not added:
                    look_again = time.monotonic() + 1
                    while time.monotonic() < look_again:
                        batches = reader.poll(_POLL_RECORDS, _POLL_SECONDS)
                        yield from batches or (None,)
                    added = [
                        each
                        for topic in topics
                        for each in self.cluster.partitions(topic)
                        if each not in offsets
                    ]
                offsets |= reader.positions(offsets) | dict.fromkeys(added, 0)

    @contextmanager
    def writer(self, topic: str) -> Iterator[Write]:
        """Yield `write(keys, values)`, which returns once the broker has acknowledged them all."""
        with closing(_Writer(self._kafka, topic, self.cluster)) as writer:
            yield writer.write


class _Writer:
    def __init__(self, kafka: KafkaConfig, topic: str, cluster: Cluster) -> None:
        self._topic = topic
        self._producers = Producers(replace(kafka, delivery="at-least-once"), [topic], cluster)
        self._producers.limits.ask(cluster)
        self._producer: Producer | None = None

    def write(self, keys: Sequence[bytes | None], values: Sequence[bytes | None]) -> None:
        topic, limits, headers = self._topic, self._producers.limits, [None] * len(values)
        if limits.oversized(topic, keys, values, headers):
            raise TingfengError(
                f"a record is larger than the {limits.by_topic[topic]:,} bytes that topic {topic!r} "
                "takes; shorten it, or raise the topic's max.message.bytes"
            )

        def attempt() -> None:
            producer = self._producer = self._producer or self._producers.open()
            try:
                producer.send(topic, keys, values, headers)
                producer.flush()
            except TingfengError:
                self.close()
                raise

        self._producers.adapting(attempt)

    def close(self) -> None:
        if self._producer:
            self._producer.close()
            self._producer = None


def _within(batch: Batch, spans: OffsetRanges) -> Batch:
    stops = {
        partition.number: span.stop for partition, span in spans.items() if partition.topic == batch.topic
    }
    last = dict(zip(batch.partitions, batch.offsets, strict=True))
    if all(offset < stops.get(number, 0) for number, offset in last.items()):
        return batch
    places = enumerate(zip(batch.partitions, batch.offsets, strict=True))
    return batch.take([row for row, (number, offset) in places if offset < stops.get(number, 0)])

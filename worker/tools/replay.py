"""Send a route's dead letters through that route again.

They never go back on the input topic, so no other route sees them twice. A replay reads only as far as the
dead-letter topic reached when it began, so it cannot loop.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from msgspec.structs import replace

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.interface import Partition
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import written_by
from tingfeng.worker.delivery.guarantees import Guarantor, Parcel
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.records import Batch, Outgoing, Processed
from tingfeng.worker.routes.publish.dead_letters import DeadLetter, original_headers
from tingfeng.worker.routes.route import Route
from tingfeng.worker.tools.dead_letters import letters_in, replay_group, waiting_spans
from tingfeng.worker.topics import Topics


@dataclass(slots=True)
class Replayed:
    labelled: int = 0
    still_bad: int = 0
    """They are dead letters again, for a later replay."""
    gone: int = 0
    """They had no body, and their source topic no longer has the record. They stay dead letters."""


def replay(kafka: KafkaConfig, config: RouteConfig) -> Replayed:
    route, outcome = Route(config, Metrics()), Replayed()
    progress = replace(kafka, group=replay_group(kafka.group, config))
    guarantor = Guarantor(progress, written_by(config))
    with Topics(kafka) as topics, closing(client_for(kafka).open_consumer(progress)) as consumer:
        spans = waiting_spans(topics, kafka.group, config)
        guarantor.limits.ask(topics.cluster)
        with closing(guarantor.open(consumer, lambda parcel: None)) as guarantee:
            for batch in topics.read(spans):
                made = [(config.name, processed) for processed in _process(topics, route, batch, outcome)]
                guarantee.publish(Parcel(Ledger().note_batch(batch), made))
                consumer.commit(guarantee.settle([]), wait=True)
    return outcome


def _process(topics: Topics, route: Route, batch: Batch, outcome: Replayed) -> Iterator[Processed]:
    whole: dict[str, list[tuple[int, DeadLetter]]] = defaultdict(list)
    pointers: dict[Partition, dict[int, int]] = defaultdict(dict)  # From a source's offset to its row here.
    for row, letter in letters_in(batch, route.config).items():
        if letter.omitted:
            pointers[Partition(letter.topic, letter.partition)][letter.offset] = row
        else:
            whole[letter.topic].append((row, letter))

    def run(originals: Batch) -> Processed:
        processed = route.process(originals)
        outcome.still_bad += len(processed.dead_rows)
        outcome.labelled += len(originals.offsets) - len(processed.dead_rows)
        return processed

    for topic, letters in whole.items():
        yield run(_unwrap(topic, batch, letters))
    yield from map(run, _fetch(topics, pointers))
    if gone := [row for rows in pointers.values() for row in rows.values()]:
        outcome.gone += len(gone)
        yield _unchanged(batch.take(gone))


def _unwrap(topic: str, batch: Batch, letters: list[tuple[int, DeadLetter]]) -> Batch:
    """The records as they first came, under their original `source`."""
    bodies = batch.take([row for row, _ in letters])
    return Batch(
        topic,
        [letter.partition for _, letter in letters],
        [letter.offset for _, letter in letters],
        [letter.timestamp for _, letter in letters],
        bodies.keys,
        bodies.values,
        list(map(original_headers, bodies.headers)),
    )


def _fetch(topics: Topics, pointers: dict[Partition, dict[int, int]]) -> Iterator[Batch]:
    """Read records from their source topics, taking each one found out of `pointers`."""
    spans = {
        partition: range(max(span.start, min(wanted)), min(span.stop, max(wanted) + 1))
        for topic in {partition.topic for partition in pointers}
        for partition, span in topics.spans(topic).items()
        if (wanted := pointers.get(partition))
    }
    for batch in topics.read(spans):
        places = enumerate(zip(batch.partitions, batch.offsets, strict=True))
        rows = [
            row for row, (number, at) in places if pointers[Partition(batch.topic, number)].pop(at, -1) >= 0
        ]
        if rows:
            yield batch.take(rows)


def _unchanged(letters: Batch) -> Processed:
    records = list(zip(letters.keys, letters.values, letters.headers, strict=True))
    again = Outgoing(letters.topic, letters.keys, letters.values, letters.headers, records.__getitem__)
    return Processed([again], [], lambda: None)

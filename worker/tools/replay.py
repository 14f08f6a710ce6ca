"""Send a route's dead letters through that route again.

They never go back on the input topic, so no other route sees them twice. A replay reads only as far as the
dead-letter topic reached when it began, so it cannot loop.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.producers import Producers
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import written_by
from tingfeng.worker.delivery.guarantees import Parcel, open_guarantee
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.delivery.progress import Stamp, was_recreated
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
    with Topics(kafka) as topics, closing(client_for(kafka).open_consumer(progress)) as consumer:
        spans = waiting_spans(topics, kafka.group, config)
        ids = topics.cluster.topic_ids([config.dead_letter_topic])
        metadata = {topic: Stamp(topic_id).encode() for topic, topic_id in ids.items()}
        producers = Producers(progress, written_by(config), topics.cluster)
        producers.limits.ask(topics.cluster)

        def replay_the_rest() -> None:
            with closing(open_guarantee(producers, consumer, metadata, lambda parcel: None)) as guarantee:
                for batch in topics.read(spans):
                    made = [(config.name, processed) for processed in _process(topics, route, batch, outcome)]
                    offsets = Ledger().note_batch(batch)
                    guarantee.publish(Parcel(offsets, made))
                    consumer.commit(guarantee.settle([]), wait=True)
                    spans.update({each: range(offset, spans[each].stop) for each, offset in offsets.items()})

        producers.adapting(replay_the_rest)
    return outcome


def _process(topics: Topics, route: Route, batch: Batch, outcome: Replayed) -> Iterator[Processed]:
    """`outcome` counts what the broker has acknowledged."""
    by_topic: dict[tuple[str, str], dict[int, DeadLetter]] = defaultdict(dict)
    for row, letter in letters_in(batch, route.config).items():
        by_topic[letter.topic, letter.topic_id or ""][row] = letter

    def run(originals: Batch) -> Processed:
        processed = route.process(originals)

        def count() -> None:
            outcome.still_bad += len(processed.dead_rows)
            outcome.labelled += len(originals.offsets) - len(processed.dead_rows)

        return Processed(processed.outgoing, processed.dead_rows, count)

    for (topic, topic_id), letters in by_topic.items():
        if whole := {row: letter for row, letter in letters.items() if not letter.omitted}:
            yield run(_unwrap(topic, topic_id, batch, whole))
        pointers = {row: letter for row, letter in letters.items() if letter.omitted}
        if pointers and not was_recreated(topic, topic_id, ids := topics.cluster.topic_ids([topic])):
            yield from map(run, _fetch(topics, topic, ids.get(topic, ""), pointers))
        if pointers:
            yield _unchanged(batch.take(list(pointers)), outcome)


def _unwrap(topic: str, topic_id: str, batch: Batch, letters: dict[int, DeadLetter]) -> Batch:
    """The records as they first came, under their original `source`."""
    bodies = batch.take(list(letters))
    return Batch(
        topic,
        [letter.partition for letter in letters.values()],
        [letter.offset for letter in letters.values()],
        [letter.timestamp for letter in letters.values()],
        bodies.keys,
        bodies.values,
        list(map(original_headers, bodies.headers)),
        topic_id,
    )


def _fetch(topics: Topics, topic: str, topic_id: str, pointers: dict[int, DeadLetter]) -> Iterator[Batch]:
    """Read records from their source topic, taking each one found out of `pointers`.

    The timestamp must match too, which tells topics of one name apart where a letter has no topic id.
    """
    rows_of: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    offsets: dict[int, list[int]] = defaultdict(list)
    for row, letter in pointers.items():
        rows_of[letter.partition, letter.offset, letter.timestamp].append(row)
        offsets[letter.partition].append(letter.offset)
    spans = {
        partition: range(max(span.start, min(wanted)), min(span.stop, max(wanted) + 1))
        for partition, span in topics.spans(topic).items()
        if (wanted := offsets.get(partition.number))
    }
    for batch in topics.read(spans):
        places = enumerate(zip(batch.partitions, batch.offsets, batch.timestamps, strict=True))
        if found := {row: rows_of[place] for row, place in places if place in rows_of}:
            for row in chain.from_iterable(found.values()):
                del pointers[row]
            batch.topic_id = topic_id
            yield batch.take(list(found))


def _unchanged(letters: Batch, outcome: Replayed) -> Processed:
    def count() -> None:
        outcome.gone += len(records)

    records = list(zip(letters.keys, letters.values, letters.headers, strict=True))
    again = Outgoing(letters.topic, letters.keys, letters.values, letters.headers, records.__getitem__)
    return Processed([again], [], count)

"""Counts what a run lost, repeated and reordered. It shares no code with the worker."""

import json
from collections import Counter
from dataclasses import dataclass

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)


@dataclass
class Count:
    inputs: int
    results: int
    dead_letters: int
    alerts: int
    lost: int
    duplicates: int
    unexpected: int
    out_of_order: int


def topic_id(admin, topic):
    uuid = admin.describe_topics(TopicCollection([topic]))[topic].result(60).topic_id
    return str(uuid).translate(str.maketrans("+/", "-_"))  # As Kafka's own tools spell it.


def owed_for(address, admin, topic, watch_word):
    """An input that is JSON is owed a result, and an alert if it has the word. Any other, a dead letter."""
    owed, its_id = set(), topic_id(admin, topic)
    for record in _read(address, topic):
        place = its_id, record.partition(), record.offset()
        try:
            text = json.loads(record.value())["text"]
        except ValueError:
            owed.add(("dead", *place))
        else:
            owed.add(("result", *place))
            if watch_word in text:
                owed.add(("alert", *place))
    return owed


def count(address, owed, output, dead, alerts):
    seen, latest, out_of_order, places = Counter(), {}, 0, {}
    for record in _read(address, output):
        result = json.loads(record.value())
        _, partition, offset = result["source"].split("/")
        place = places[result["id"], result["source"]] = result["topic_id"], int(partition), int(offset)
        seen["result", *place] += 1
        if seen["result", *place] == 1:
            out_of_order += int(offset) < latest.get((record.key(), *place[:2]), 0)
            latest[record.key(), *place[:2]] = int(offset)
    for record in _read(address, alerts):
        alert = json.loads(record.value())
        seen["alert", *places.get((alert["id"], alert["source"]), ())] += 1
    for record in _read(address, dead):
        headers = dict(record.headers())
        its_id, partition, offset = (
            headers[f"tingfeng.error.{name}"].decode() for name in ("topic_id", "partition", "offset")
        )
        seen["dead", its_id, int(partition), int(offset)] += 1

    kinds = Counter(kind for kind, *_ in seen)
    return Count(
        inputs=sum(kind != "alert" for kind, *_ in owed),
        results=kinds["result"],
        dead_letters=kinds["dead"],
        alerts=kinds["alert"],
        lost=len(owed - seen.keys()),
        duplicates=seen.total() - len(seen),
        unexpected=len(seen.keys() - owed),
        out_of_order=out_of_order,
    )


def _read(address, topic):
    """Every committed record, waiting for any transaction that is still open to end."""
    settings = {
        "bootstrap.servers": address,
        "group.id": "count",
        "enable.auto.commit": False,
        "log_level": 0,
    }
    with Consumer(settings | {"isolation.level": "read_uncommitted"}) as consumer:
        partitions = consumer.list_topics(topic, 60).topics[topic].partitions
        ends = {
            each: consumer.get_watermark_offsets(TopicPartition(topic, each), 60)[1] for each in partitions
        }
    reading = {
        "isolation.level": "read_committed",
        "enable.partition.eof": True,
        "fetch.queue.backoff.ms": 10,
    }
    with Consumer(settings | reading) as consumer:
        consumer.assign([TopicPartition(topic, each, OFFSET_BEGINNING) for each in ends])
        while ends:
            if (message := consumer.poll(120)) is None:
                raise TimeoutError(f"{topic} gives no more records before its end")
            if not message.error():
                yield message
            elif message.error().code() != KafkaError._PARTITION_EOF:
                raise KafkaException(message.error())
            elif message.offset() >= ends.get(message.partition(), 0):
                ends.pop(message.partition(), None)

"""Counts what a run lost, repeated and reordered. It shares no code with the worker."""

import json
from collections import Counter
from dataclasses import dataclass

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition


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


def count(address, input, output, dead, alerts, watch_word):
    """An input that is JSON is owed a result, and an alert if it has the word. Any other, a dead letter."""
    owed = Counter()
    for record in _read(address, input):
        place = record.partition(), record.offset()
        try:
            text = json.loads(record.value())["text"]
        except ValueError:
            owed["dead", *place] = 1
        else:
            owed["result", *place] = 1
            if watch_word in text:
                owed["alert", *place] = 1

    seen, latest, out_of_order = Counter(), {}, 0
    for record in _read(address, output):
        partition, offset = _place(record)
        seen["result", partition, offset] += 1
        if seen["result", partition, offset] == 1:
            out_of_order += offset < latest.get((record.key(), partition), 0)
            latest[record.key(), partition] = offset
    seen.update(("alert", *_place(record)) for record in _read(address, alerts))
    for record in _read(address, dead):
        headers = dict(record.headers())
        seen["dead", int(headers["tingfeng.error.partition"]), int(headers["tingfeng.error.offset"])] += 1

    kinds = Counter(kind for kind, _, _ in seen)
    return Count(
        inputs=sum(kind != "alert" for kind, _, _ in owed),
        results=kinds["result"],
        dead_letters=kinds["dead"],
        alerts=kinds["alert"],
        lost=len(owed.keys() - seen.keys()),
        duplicates=seen.total() - len(seen),
        unexpected=len(seen.keys() - owed.keys()),
        out_of_order=out_of_order,
    )


def _place(record):
    _, partition, offset = json.loads(record.value())["source"].split("/")
    return int(partition), int(offset)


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

"""From produce to result at a steady rate, and what an idle worker costs."""

import time
from itertools import islice

import msgspec
import numpy as np
from confluent_kafka import Consumer, TopicPartition

from benchmarks.pages import table
from benchmarks.speed import loads
from benchmarks.speed.track import PARTITIONS, cpu_seconds
from tests.support.workers import until

WARM_UP_SECONDS, SECONDS, IDLE_SECONDS = 2, 5, 15


class Stamped(msgspec.Struct):
    timestamp: int


def latency(track):
    load = loads.comments(track.corpora)
    light, heavy = [], []
    for _ in range(track.rounds):
        light.append(_percentiles(track, load, 1000))
        # Measured next to each run, since the machine's speed drifts.
        heavy.append(_percentiles(track, load, track.lap(load, track.tingfeng(load)).rate / 2))
    rows = [
        [name, *(f"{figure:,.0f}" for figure in np.median(runs, axis=0))]
        for name, runs in {"Light": light, "Half of full": heavy}.items()
    ]
    idle = f"An idle worker uses {100 * _idle_share(track, load):.1f}% of a core."
    return f"{table(['Load', 'Messages a second', 'Median ms', 'p99 ms'], rows)}\n\n{idle}"


def _percentiles(track, load, rate):
    return rate, *np.percentile(_latencies(track, load, rate), [50, 99])


def _start(track, source, target):
    """Return a producer once a first record has come through."""
    producer = track.producer(**{"socket.nagle.disable": True})
    producer.produce(source, b'{"text": "ok"}')
    producer.flush()
    until(lambda: track.written(target))
    return producer


def _latencies(track, load, rate):
    """Milliseconds from a record's creation to the broker's appending its result, read afterwards."""
    source, total = track.new_topic(), int(rate * (WARM_UP_SECONDS + SECONDS))
    pending = iter(list(loads.records(load.texts, total)))
    with track.running(track.tingfeng(load), source) as (_, target):
        track.stamp_on_append(target)
        producer = _start(track, source, target)
        started, sent = time.time(), 0
        while sent < total:
            due = min(int((time.time() - started) * rate), total)
            for key, value in islice(pending, due - sent):
                producer.produce(source, value, key)
            sent = due
            producer.poll(0)
            time.sleep(0.001)
        producer.flush()
        until(lambda: track.written(target) > total)
        consumer = Consumer(
            {"bootstrap.servers": track.kafka.address, "group.id": "reader", "fetch.queue.backoff.ms": 10}
        )
        consumer.assign([TopicPartition(target, number, 0) for number in range(PARTITIONS)])
        stamps, decode = [], msgspec.json.Decoder(Stamped).decode
        while len(stamps) <= total:
            stamps += [(decode(m.value()).timestamp, m.timestamp()[1]) for m in consumer.consume(10_000, 0.1)]
        consumer.close()
    created, appended = np.array(stamps).T
    return (appended - created)[created > (started + WARM_UP_SECONDS) * 1000]


def _idle_share(track, load):
    source = track.new_topic()
    with track.running(track.tingfeng(load), source) as ((process,), target):
        _start(track, source, target)
        time.sleep(WARM_UP_SECONDS)
        before = cpu_seconds(process)
        time.sleep(IDLE_SECONDS)
        return (cpu_seconds(process) - before) / IDLE_SECONDS

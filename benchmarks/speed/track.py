"""One broker on which contenders take turns, all timed from outside in the same way."""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource, OffsetSpec

from benchmarks.peer_environment import peer_python
from benchmarks.speed.loads import records
from tests.support.workers import resident_megabytes, write_config

PARTITIONS = 4
WARM_UP_SECONDS, MEASURED_SECONDS, PATIENCE_SECONDS = 0.5, 2.5, 180
PEERS = Path(__file__).with_name("peers.py")


class Lap(NamedTuple):
    rate: float
    cpu: float
    """µs a message, over all of the contender's threads."""
    megabytes: float


def median_ratio(laps, others, field):
    """Of laps run next to each other, so that a slow spell of the machine falls on both."""
    return statistics.median(getattr(a, field) / getattr(b, field) for a, b in zip(laps, others, strict=True))


def median(laps):
    return Lap(*map(statistics.median, zip(*laps, strict=True)))


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Track:
    def __init__(self, kafka, corpora, folder, rounds):
        self.kafka, self.corpora, self.folder, self.rounds = kafka, corpora, folder, rounds
        self._admin, self._numbers, self._inputs = kafka.admin(), count(), {}

    def new_topic(self):
        name = f"topic{next(self._numbers)}"
        self.kafka.create_topics(name, f"{name}.dead", f"{name}.alerts", partitions=PARTITIONS)
        return name

    def producer(self, **settings):
        return Producer({"bootstrap.servers": self.kafka.address, "compression.type": "lz4"} | settings)

    def input_for(self, load):
        if load.name not in self._inputs:
            topic, producer = self.new_topic(), self.producer()
            for number, (key, value) in enumerate(records(load.texts, load.records)):
                producer.produce(topic, value, key)
                if number % 10_000 == 0:
                    producer.flush()
            producer.flush()
            self._inputs[load.name] = topic
        return self._inputs[load.name]

    def peer_models(self, load):
        folder = self.folder / load.training_corpus
        if not folder.exists():
            folder.mkdir()
            rows = self.corpora.split(load.training_corpus, "train").rows
            (folder / "train.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            subprocess.run([peer_python(), PEERS, "train", folder], check=True, stderr=subprocess.DEVNULL)
        return folder

    def peer(self, loop, load):
        """A contender: given the input and output topics, the commands to start."""
        start = [peer_python(), PEERS, loop, self.peer_models(load), self.kafka.address]
        return lambda source, target: [[*start, source, target]]

    def tingfeng(self, load, *, workers=1, kafka=None, words=(), **route):
        def commands(source, target):
            alerts = [{"name": "watch", "topic": f"{target}.alerts", "words": words}] if words else []
            own = {
                "name": "speed",
                "input": [source],
                "output": target,
                "model": str(load.model),
                "alerts": alerts,
            }
            cluster = {"bootstrap_servers": self.kafka.address, "group": target} | (kafka or {})
            config = write_config(self.folder / f"{target}.toml", {"kafka": cluster, "routes": [own | route]})
            return [[sys.executable, "-m", "tingfeng", "run", config]] * workers

        return commands

    @contextmanager
    def running(self, contender, source):
        """The contender's processes and its output topic."""
        target = self.new_topic()
        with (self.folder / "log").open("w") as log:
            processes = [
                subprocess.Popen(command, stdout=log, stderr=log) for command in contender(source, target)
            ]
        try:
            yield processes, target
        finally:
            for process in processes:
                process.kill()
                process.wait()
            self._admin.delete_topics([target])[target].result()

    def stamp_on_append(self, topic):
        entry = ConfigEntry(
            "message.timestamp.type", "LogAppendTime", incremental_operation=AlterConfigOpType.SET
        )
        resource = ConfigResource(ConfigResource.Type.TOPIC, topic, incremental_configs=[entry])
        self._admin.incremental_alter_configs([resource])[resource].result()

    def written(self, topic):
        ends = {TopicPartition(topic, number): OffsetSpec.latest() for number in range(PARTITIONS)}
        return sum(answer.result().offset for answer in self._admin.list_offsets(ends).values())

    def race(self, load, contenders):
        """Each contender's laps, run in turn round after round."""
        laps = {name: [] for name in contenders}
        for _ in range(self.rounds):
            for name, contender in contenders.items():
                laps[name].append(self.lap(load, contender))
                print(f"  {load.name}, {name}: {laps[name][-1].rate:,.0f} a second", file=sys.stderr)
        return laps

    def lap(self, load, contender):
        """Over a stretch of a backlog that leaves out the start, and the end where partitions run dry."""
        with self.running(contender, self.input_for(load)) as (processes, target):
            marks, deadline = [], time.monotonic() + PATIENCE_SECONDS
            while not marks or (
                marks[-1][0] - marks[0][0] < WARM_UP_SECONDS + MEASURED_SECONDS
                and marks[-1][1] < 0.9 * load.records
            ):
                time.sleep(0.05)
                if time.monotonic() > deadline or any(process.poll() is not None for process in processes):
                    raise SystemExit(f"A contender stopped or stalled:\n{(self.folder / 'log').read_text()}")
                if written := self.written(target):
                    marks.append((time.monotonic(), written, sum(map(cpu_seconds, processes))))
            megabytes = max(resident_megabytes(process.pid, "VmHWM") for process in processes)
        # Output comes a batch at a time, so the stretch runs from one step in it to another.
        steps = [now for before, now in pairwise(marks) if before[1] < now[1] < load.records]
        warm = min(WARM_UP_SECONDS, (steps[-1][0] - marks[0][0]) / 4)
        first = next(step for step in steps if step[0] - marks[0][0] >= warm)
        seconds, messages, cpu = (last - start for start, last in zip(first, steps[-1], strict=True))
        return Lap(messages / seconds, cpu / messages * 1e6, megabytes)

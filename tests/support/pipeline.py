"""One test's own topics, group and workers on a broker that it shares with others."""

import json
import uuid
from collections import Counter
from contextlib import suppress

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    ConsumerGroupTopicPartitions,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource, OffsetSpec

from tests.support.apache_kafka import create_topics
from tests.support.workers import WorkerProcess, WorkerThread, options_for, until, write_config


def comment(number, text="送餐太慢了，非常失望"):
    return json.dumps({"id": number, "text": text}, ensure_ascii=False).encode()


def comments(count, start=0):
    return [comment(number) for number in range(start, start + count)]


class Pipeline:
    SESSION_SECONDS = 4

    def __init__(self, address, admin, folder, client="confluent", delivery="at-least-once"):
        self.address, self.admin, self.folder, self.client = address, admin, folder, client
        self.group = f"t{uuid.uuid4().hex[:8]}"
        self.input, self.output, self.dead = map(self.topic, ("in", "out", "out.dead"))
        options = options_for(
            client, session_timeout_ms=1000 * self.SESSION_SECONDS, heartbeat_interval_ms=300
        )
        self.kafka = {
            "bootstrap_servers": address,
            "group": self.group,
            "client": client,
            "delivery": delivery,
            "options": options,
        }
        self.route = {"name": "r", "input": [self.input], "output": self.output, "model": "starter:sentiment"}
        self.routes, self.health = [self.route], {}
        self._workers = []
        observing = {"group.id": self.group, "enable.auto.commit": False, "log_level": 0}
        self._observer = Consumer({"bootstrap.servers": address} | observing)

    def topic(self, name):
        return f"{self.group}.{name}"

    def create(self, *topics, partitions=2, **settings):
        settings = {name.replace("_", "."): value for name, value in settings.items()}
        create_topics(self.admin, *topics, partitions=partitions, settings=settings)

    def create_all(self, partitions=2):
        """Create those of the route's topics that the test has not."""
        existing = self.admin.list_topics(timeout=30).topics
        self.create(*{self.input, self.output, self.dead}.difference(existing), partitions=partitions)

    def delete(self, topic):
        self.admin.delete_topics([topic])[topic].result(60)
        until(lambda: topic not in self.admin.list_topics(timeout=30).topics)

    def recreate(self, topic=None):
        topic = topic or self.input
        partitions = len(self.partitions(topic))
        self.delete(topic)
        self.create(topic, partitions=partitions)

    def commit(self, offset, metadata=""):
        """Move the group in the input's first partition, as an operator can while no worker runs."""
        place = TopicPartition(self.input, 0, offset, metadata)
        self.admin.alter_consumer_group_offsets([ConsumerGroupTopicPartitions(self.group, [place])])[
            self.group
        ].result(60)

    def alter(self, topic, setting, value):
        entry = ConfigEntry(setting, str(value), incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource("topic", topic, incremental_configs=[entry])
        self.admin.incremental_alter_configs([resource])[resource].result(60)
        until(
            lambda: self.admin.describe_configs([resource])[resource].result(60)[setting].value == str(value)
        )

    def config(self):
        return write_config(
            self.folder / "config.toml", {"kafka": self.kafka, "health": self.health, "routes": self.routes}
        )

    def start(self, **arguments):
        self._workers.append(WorkerThread(self.config(), **arguments))
        return self._workers[-1]

    def spawn(self, *arguments, **keywords):
        log = self.folder / f"worker-{len(self._workers)}.log"
        self._workers.append(WorkerProcess(self.config(), log, *arguments, **keywords))
        return self._workers[-1]

    def start_ready(self):
        worker = self.start()
        until(worker.ready)
        return worker

    def run(self):
        """Run a worker until it has committed all the input."""
        worker = self.start()
        until(lambda: self.committed() == self.end() or not worker.is_running())
        assert worker.is_running(), worker.error()
        worker.stop()

    def stop_workers(self):
        for worker in self._workers:
            worker.kill()

    def close(self):
        self.stop_workers()
        self._observer.close()

    def producer(self, **settings):
        defaults = {
            "bootstrap_servers": self.address,
            "message_max_bytes": 8 << 20,
            "enable_idempotence": True,
            "queue_buffering_max_messages": 0,
        }
        return Producer(options_for("confluent", **defaults | settings) | {"log_level": 0})

    def send(self, values, topic=None, *, partition=None, key=None, headers=None, timestamp=0, **settings):
        """Without a `partition`, the records are dealt round."""
        topic, failures = topic or self.input, []
        producer, count = (
            self.producer(delivery_report_only_error=True, **settings),
            len(self.partitions(topic)),
        )
        for row, value in enumerate(values):
            place = row % count if partition is None else partition
            producer.produce(
                topic,
                value,
                key,
                place,
                lambda error, _: failures.append(error),
                headers=headers,
                timestamp=timestamp,
            )
        until(lambda: not producer.flush(0.01))
        assert not failures

    def partitions(self, topic):
        return [
            TopicPartition(topic, number)
            for number in self.admin.list_topics(timeout=30).topics[topic].partitions
        ]

    def read(self, topic):
        """All that a reader of committed records can see now."""
        settings = {"bootstrap.servers": self.address, "group.id": "tests", "enable.auto.commit": False}
        left, records = self.partitions(topic), []
        with Consumer(settings | {"enable.partition.eof": True, "fetch.wait.max.ms": 10}) as consumer:
            consumer.assign([TopicPartition(topic, each.partition, OFFSET_BEGINNING) for each in left])
            while left:
                message = consumer.poll(60)
                assert message is not None, f"{topic} gives no more records before its end"
                if message.error():
                    assert message.error().code() == KafkaError._PARTITION_EOF
                    left = [each for each in left if each.partition != message.partition()]
                else:
                    records.append(message)
        return records

    def results(self, topic=None):
        return [json.loads(record.value()) for record in self.read(topic or self.output) if record.value()]

    def ids(self):
        return Counter(result["id"] for result in self.results())

    def commits(self, topic=None):
        def ask():
            with suppress(KafkaException, KeyError):  # The coordinator may be moving, or the topic new.
                return self._observer.committed(self.partitions(topic or self.input), 2)

        return until(ask)

    def committed(self, topic=None):
        return sum(max(0, each.offset) for each in self.commits(topic))

    def end(self, topic=None):
        answers = self.admin.list_offsets(
            dict.fromkeys(self.partitions(topic or self.input), OffsetSpec.latest())
        )
        return sum(answer.result(60).offset for answer in answers.values())

    def catch_up(self, topic=None):
        until(lambda: self.committed(topic) == self.end(topic))

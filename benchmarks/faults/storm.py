"""Workers under a steady stream of records and a seeded series of faults."""

import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka.admin import NewPartitions

from benchmarks.faults.count import count
from tests.support.pipeline import comment
from tests.support.workers import until

WATCH_WORD = "起火"
TEXTS = ["送餐太慢了，非常失望", "质量很好，强烈推荐", "今天下午三点开会", "great service, thank you"]
WORKERS = 3


class Storm:
    """Each fault is a method. `brokers` is an `ApacheKafka` whose brokers may be restarted."""

    def __init__(self, pipeline, seed, *, brokers=None, module="tingfeng", say=print):
        self._pipeline, self._brokers, self._module, self._say = pipeline, brokers, module, say
        self._seed, self._random = seed, random.Random(seed)
        self._workers = []
        self._allowed = 0  # Records that may have been sent by now.
        self._sent = 0
        self._hurry = threading.Event()

    def run(self, records, faults):
        pipeline, alerts = self._pipeline, self._pipeline.topic("alerts")
        pipeline.route["alerts"] = [{"name": "fire", "topic": alerts, "words": [WATCH_WORD]}]
        pipeline.kafka["timeout_seconds"] = 10
        pipeline.create(alerts)
        pipeline.create_all(partitions=6)
        kinds = [self.kill, self.freeze, self.scale_up, self.kill, self.scale_down, self.add_partitions] * 2
        kinds += [self.kill_broker, self.restart_broker] if self._brokers else []
        series = [kinds[index % len(kinds)] for index in range(faults)]
        self._random.shuffle(series)

        for _ in range(WORKERS):
            self.scale_up()
        with ThreadPoolExecutor() as pool:
            feeding = pool.submit(self._feed, records, records / faults / 4)
            try:
                for number, fault in enumerate(series, 1):
                    self._await_traffic(records * number // faults, feeding)
                    self._say(f"fault {number} of {faults}: {fault.__name__}")
                    fault()
            finally:
                self._hurry.set()
        feeding.result()
        until(lambda: self._committed() == records, 300)
        return count(pipeline.address, pipeline.input, pipeline.output, pipeline.dead, alerts, WATCH_WORD)

    def _feed(self, records, rate):
        """Spread the records over the faults, so that every fault meets traffic."""
        producer = self._pipeline.producer(topic_metadata_refresh_interval_ms=1000)
        chance, failures = random.Random(self._seed), []
        for number in range(records):
            while number >= self._allowed and not self._hurry.wait(0.02):
                pass
            if number % 20 == 0:
                self._hurry.wait(20 / rate)
                producer.poll(0)
            roll = chance.random()
            text = WATCH_WORD if roll > 0.98 else chance.choice(TEXTS)
            value = b"{bad" if roll < 0.01 else comment(number, text)
            key = f"user{chance.randrange(1000)}"
            producer.produce(
                self._pipeline.input,
                value,
                key,
                on_delivery=lambda error, _: error and failures.append(error),
            )
            self._sent += 1
        assert not producer.flush(300)
        assert not failures, failures[0]

    def _await_traffic(self, allowed, feeding):
        """Let the next share of the records flow, and return in the middle of it with the group at work."""
        before, halfway = self._committed(), (self._allowed + allowed) // 2
        self._allowed = allowed
        until(lambda: self._sent >= halfway or feeding.done(), 300)
        until(lambda: self._committed() > before, 300)

    def _committed(self):
        for worker in self._workers:
            assert worker.process.poll() is None, f"a worker ended by itself:\n{worker.log[-3000:]}"
        return self._pipeline.committed()

    def _victim(self):
        """A worker that has been given partitions, and not one that is still starting."""
        roll = self._random.random()
        working = until(lambda: [worker for worker in self._workers if "assigned" in worker.log], 300)
        return working[int(roll * len(working))]

    def scale_up(self):
        self._workers.append(self._pipeline.spawn(module=self._module))

    def scale_down(self):
        self._workers.remove(worker := self._victim())
        worker.process.terminate()
        worker.process.wait(120)
        if len(self._workers) < WORKERS - 1:
            self.scale_up()

    def kill(self):
        self._workers.remove(worker := self._victim())
        worker.kill()
        self.scale_up()

    def freeze(self):
        worker = self._victim()
        worker.process.send_signal(signal.SIGSTOP)
        time.sleep(self._pipeline.SESSION_SECONDS + 2)
        worker.process.send_signal(signal.SIGCONT)

    def add_partitions(self):
        topic = self._pipeline.input
        total = len(self._pipeline.partitions(topic)) + 1
        self._pipeline.admin.create_partitions([NewPartitions(topic, total)])[topic].result()

    def kill_broker(self):
        self._bounce(signal.SIGKILL)

    def restart_broker(self):
        self._bounce(signal.SIGTERM)

    def _bounce(self, how):
        node = self._random.choice(self._brokers.nodes)
        self._brokers.stop(node, how)
        self._brokers.start(node)
        self._brokers.wait_until_replicated()

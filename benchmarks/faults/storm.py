"""Workers under a steady stream of records and a seeded series of faults."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka.admin import NewPartitions

from benchmarks.faults.count import count, owed_for, topic_id
from benchmarks.faults.feed import WATCH_WORD, Feed
from tests.support.workers import until

WORKERS = 3


class Storm:
    """Each fault is a method. `brokers` is an `ApacheKafka` whose brokers may be restarted."""

    def __init__(self, pipeline, seed, *, brokers=None, module="tingfeng", say=print):
        self._pipeline, self._brokers, self._module, self._say = pipeline, brokers, module, say
        self._random = random.Random(seed)
        self._feed = Feed(pipeline, seed)
        self._workers = []
        self._owed = set()
        self._in_earlier_topics = 0

    def run(self, records, faults):
        pipeline, alerts = self._pipeline, self._pipeline.topic("alerts")
        pipeline.route["alerts"] = [{"name": "fire", "topic": alerts, "words": [WATCH_WORD]}]
        pipeline.kafka["timeout_seconds"] = 10
        pipeline.create(alerts)
        pipeline.create_all(partitions=6)
        self._topic_id = topic_id(pipeline.admin, pipeline.input)
        kinds = [self.kill, self.freeze, self.scale_up, self.scale_down, self.add_partitions]
        kinds += [self.recreate_input, self.stop_in_rebalance]
        kinds += [self.kill_broker, self.restart_broker, self.kill] if self._brokers else []
        series = [kinds[index % len(kinds)] for index in range(faults)]
        self._random.shuffle(series)

        for _ in range(WORKERS):
            self.scale_up()
        with ThreadPoolExecutor() as pool:
            feeding = pool.submit(self._feed.run, records, records / faults / 4)
            try:
                for number, fault in enumerate(series, 1):
                    self._await_traffic(records * number // faults, feeding)
                    self._say(f"fault {number} of {faults}: {fault.__name__}")
                    fault()
            finally:
                self._feed.hurry.set()
        feeding.result()
        self._close_the_books()
        return count(pipeline.address, self._owed, pipeline.output, pipeline.dead, alerts)

    def _await_traffic(self, allowed, feeding):
        """Let the next share of the records flow, and return in the middle of it with the group at work."""
        before, halfway = self._committed(), (self._feed.allowed + allowed) // 2
        self._feed.allowed = allowed
        until(lambda: self._feed.sent >= halfway or feeding.done(), 300)
        until(lambda: self._committed() > before, 300)

    def _committed(self):
        for worker in self._workers:
            assert worker.process.poll() is None, f"a worker ended by itself:\n{worker.log[-3000:]}"
        current = [each for each in self._pipeline.commits() if self._topic_id in (each.metadata or "")]
        return self._in_earlier_topics + sum(each.offset for each in current)

    def _close_the_books(self):
        """Wait for the group to pass the input's last record, and note what each is owed."""
        pipeline = self._pipeline
        until(lambda: self._committed() == self._feed.sent, 300)
        self._owed |= owed_for(pipeline.address, pipeline.admin, pipeline.input, WATCH_WORD)

    def _victim(self):
        """A worker that has been given partitions, and not one that is still starting."""
        roll = self._random.random()
        working = until(lambda: [worker for worker in self._workers if "assigned" in worker.log], 300)
        return working[int(roll * len(working))]

    def scale_up(self):
        self._workers.append(self._pipeline.spawn(module=self._module))

    def scale_down(self):
        self._stop(self._victim())

    def stop_in_rebalance(self):
        """Stop a worker as it joins, and then one that its join has drawn into the rebalance."""
        victim = self._victim()
        self.scale_up()
        assert self._workers[-1].url  # It says so just before it joins.
        time.sleep(self._random.random() / 2)
        self._stop(self._workers[-1], victim)

    def _stop(self, *workers):
        for worker in workers:
            self._workers.remove(worker)
            started = time.monotonic()
            worker.stop()
            self._say(f"  stopped in {time.monotonic() - started:.1f} s")
        if len(self._workers) < WORKERS - 1:
            self.scale_up()

    def recreate_input(self):
        """Once the group has caught up, since records that are deleted unread are no worker's loss."""
        with self._feed.held():
            self._close_the_books()
            self._pipeline.recreate()
            self._in_earlier_topics = self._feed.sent
            self._topic_id = topic_id(self._pipeline.admin, self._pipeline.input)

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
        self._pipeline.admin.create_partitions([NewPartitions(topic, total)])[topic].result(60)

    def kill_broker(self):
        self._bounce(signal.SIGKILL)

    def restart_broker(self):
        self._bounce(signal.SIGTERM)

    def _bounce(self, how):
        node = self._random.choice(self._brokers.nodes)
        self._brokers.stop(node, how)
        self._brokers.start(node)
        self._brokers.wait_until_replicated()

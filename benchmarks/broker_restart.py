"""How long an exactly-once worker pauses when each broker in turn restarts, and how fast it then stops.

python -m benchmarks.broker_restart [--brokers 3] [--control]
"""

import argparse
import signal
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path

from tests.support.apache_kafka import ApacheKafka
from tests.support.loads import traffic
from tests.support.pipeline import Pipeline
from tests.support.workers import until

WATCHED_SECONDS = 10
RATE = 200


class Observed:
    """A worker under traffic, and the moments at which its transactions committed."""

    def __init__(self, kafka, stack, module, options):
        folder = Path(tempfile.mkdtemp(prefix="tingfeng-restart-"))
        self.pipeline = Pipeline(kafka.address, kafka.admin(), folder, delivery="exactly-once")
        stack.enter_context(closing(self.pipeline))
        self.pipeline.kafka["options"] = options
        self.pipeline.create_all()
        self.module, self.moments, self.done = module, [], threading.Event()
        self.worker = self.pipeline.spawn(module=module)
        until(self.worker.ready, 180)
        threading.Thread(target=self._observe, daemon=True).start()
        stack.callback(self.done.set)

    def _observe(self):
        results = 0
        while not self.done.wait(0.5):
            if results < (results := sum(self.worker.metric("tingfeng_results_total"))):
                self.moments.append(time.monotonic())

    def pauses(self, left, back):
        """The longest pause since a broker left, and the part of any pause that came after its return."""
        until(lambda: self.moments[-1] > back + WATCHED_SECONDS or time.monotonic() > back + 90, 120)
        gaps = [(start, end) for start, end in pairwise([*self.moments, time.monotonic()]) if end > left]
        return max(end - start for start, end in gaps), max(end - max(start, back) for start, end in gaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--brokers", type=int, default=1)
    parser.add_argument("--control", action="store_true", help="run a worker without the cure beside it")
    arguments = parser.parse_args()

    with ApacheKafka(arguments.brokers) as kafka, ExitStack() as stack:
        observed = [cured := Observed(kafka, stack, "tingfeng", {})]
        if arguments.control:
            options = {"metadata.recovery.strategy": "rebootstrap"}
            observed.append(Observed(kafka, stack, "benchmarks.faults.unwatched", options))
        with ExitStack() as flowing:
            sent, *_ = [flowing.enter_context(traffic(each.pipeline, RATE)) for each in observed]
            until(lambda: all(each.moments for each in observed))
            for node in kafka.nodes:
                _restart(kafka, node, observed)
        until(lambda: cured.pipeline.ids() == Counter(sent))
        print(f"{len(sent):,} records, each labelled once")

        for each in observed:
            each.done.set()
        for node in kafka.nodes:
            kafka.stop(node)
        started = time.monotonic()
        cured.worker.stop()
        print(f"with every broker down, SIGTERM took {time.monotonic() - started:.1f} s")


def _restart(kafka, node, observed):
    left = time.monotonic()
    kafka.stop(node, signal.SIGTERM)
    kafka.start(node)
    back = time.monotonic()
    pauses = [each.pauses(left, back) for each in observed]
    for each, (longest, late) in zip(observed, pauses, strict=True):
        print(
            f"broker {node} was away {back - left:.0f} s: {each.module} paused {longest:.1f} s at most, "
            f"and {late:.1f} s after its return",
            flush=True,
        )
    kafka.wait_until_replicated()


if __name__ == "__main__":
    main()

"""A worker's memory over a long steady stream, or behind a large backlog with a slow output.

python -m benchmarks.soak [--minutes 10] [--rate 5000]
python -m benchmarks.soak --backlog-gb 4 --minutes 2
"""

import argparse
import itertools
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.support.apache_kafka import ApacheKafka
from tests.support.loads import alert_on_live_calls, fill_backlog, throttle_output, unique_comments
from tests.support.pipeline import Pipeline

BUDGET_MB = 400
FLAT_MB = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--rate", type=int, default=5000, help="records a second")
    parser.add_argument("--backlog-gb", type=float, default=0)
    parser.add_argument("--client", choices=["confluent", "kafka-python"], default="confluent")
    arguments = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as folder,
        ApacheKafka() as kafka,
        closing(Pipeline(kafka.address, kafka.admin(), Path(folder), arguments.client)) as pipeline,
    ):
        alert_on_live_calls(pipeline)
        pipeline.create_all(partitions=12)
        if arguments.backlog_gb:
            fill_backlog(pipeline, arguments.backlog_gb * 1000)
            throttle_output(pipeline)
        worker, producer, stream = pipeline.spawn(), pipeline.producer(), unique_comments()
        medians, due = [], time.monotonic()
        for minute in range(1, arguments.minutes + 1):
            samples = []
            for _ in range(600):
                for value in itertools.islice(stream, arguments.rate // 10):
                    producer.produce(pipeline.input, value)
                producer.poll(0)
                samples.append(worker.megabytes())
                due += 0.1
                time.sleep(max(0, due - time.monotonic()))
            medians.append(statistics.median(samples))
            labelled = sum(worker.metric("tingfeng_results_total"))
            print(f"minute {minute:2}: {medians[-1]:.0f} MB, {labelled:,.0f} labelled", flush=True)
        peak = worker.megabytes("VmHWM")
        worker.stop()
    growth = medians[-1] - medians[len(medians) // 3]
    print(f"peak {peak:.0f} MB; {growth:+.1f} MB over the last two thirds")
    if peak > BUDGET_MB or growth > FLAT_MB:
        sys.exit("FAILED")
    print("PASSED")


if __name__ == "__main__":
    main()

"""Three brokers, three workers, a million records and thirty faults. Nothing may be lost.

python -m benchmarks.fault_run [--delivery exactly-once] [--client kafka-python] [--commit-before-ack]
"""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.faults.storm import Storm
from tests.support.apache_kafka import ApacheKafka
from tests.support.pipeline import Pipeline


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--brokers", type=int, default=3)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--faults", type=int, default=32)
    parser.add_argument("--client", choices=["confluent", "kafka-python"], default="confluent")
    parser.add_argument("--delivery", choices=["at-least-once", "exactly-once"], default="at-least-once")
    parser.add_argument(
        "--commit-before-ack", action="store_true", help="break the workers; the run should fail"
    )
    arguments = parser.parse_args()

    logs, started = Path(tempfile.mkdtemp(prefix="tingfeng-faults-")), time.monotonic()

    def say(line):
        print(f"{time.monotonic() - started:4.0f} s  {line}", flush=True)

    say(f"the workers' logs are in {logs}")
    module = "benchmarks.faults.hasty" if arguments.commit_before_ack else "tingfeng"
    with (
        ApacheKafka(arguments.brokers) as kafka,
        closing(
            Pipeline(kafka.address, kafka.admin(), logs, arguments.client, arguments.delivery)
        ) as pipeline,
    ):
        storm = Storm(pipeline, arguments.seed, brokers=kafka, module=module, say=say)
        count = storm.run(arguments.records, arguments.faults)
    say(count)
    repeated = count.duplicates and arguments.delivery == "exactly-once"
    if count.lost or count.unexpected or count.out_of_order or repeated or count.inputs != arguments.records:
        sys.exit("FAILED")
    print("PASSED")


if __name__ == "__main__":
    main()

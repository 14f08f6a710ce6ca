"""Regenerate the tables and the chart of docs/performance.md. Run nothing else on the machine meanwhile.

    python -m benchmarks.speed CORPORA [--only NAME ...] [--rounds N]

It needs Linux, Java 17 and Maven. CORPORA is the folder that docs/accuracy.md describes.
"""

import tempfile
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.pages import regenerate, section_arguments
from benchmarks.speed import growth, interfaces, latency, throughput
from benchmarks.speed.track import Track
from tests.support.apache_kafka import ApacheKafka

SECTIONS = {
    "peers": throughput.against_peers,
    "loads": throughput.other_loads,
    "features": throughput.features,
    "latency": latency.latency,
    "interfaces": interfaces.python_and_command_line,
    "parse": interfaces.dependency_parse,
    "growth": growth.growth,
}


def main():
    parser = section_arguments(__doc__, SECTIONS)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with ApacheKafka(tuned=True) as kafka, tempfile.TemporaryDirectory() as folder:
        track = Track(kafka, Corpora(arguments.corpora), Path(folder), arguments.rounds)
        regenerate("performance.md", SECTIONS, arguments.only, track)


if __name__ == "__main__":
    main()

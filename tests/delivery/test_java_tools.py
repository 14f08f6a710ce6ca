"""Kafka's own console tools, on both sides of the worker."""

import json
import subprocess

from tests.support.apache_kafka import java
from tests.support.pipeline import comment


def test_java_producer_consumer_and_consumer_groups(pipeline):
    def tool(name, *arguments, stdin=None):
        command = java(f"org.apache.kafka.tools.{name}", "--bootstrap-server", pipeline.address, *arguments)
        return subprocess.run(
            command, input=stdin, capture_output=True, check=True, timeout=120
        ).stdout.decode()

    pipeline.create_all(partitions=3)
    lines = b"".join(b"user%d\t%s\n" % (number, comment(number, "very good")) for number in range(30))
    tool("ConsoleProducer", "--topic", pipeline.input, "--property", "parse.key=true", stdin=lines)
    pipeline.start()
    pipeline.catch_up()

    show = ["--property", "print.partition=true", "--property", "print.key=true", "--max-messages", 30]
    printed = tool("consumer.ConsoleConsumer", "--topic", pipeline.output, "--from-beginning", *show)
    rows = [line.split("\t") for line in printed.splitlines() if line.startswith("Partition:")]
    assert len(rows) == 30
    for partition, key, value in rows:
        result = json.loads(value)
        assert key == f"user{result['id']}"
        assert partition.removeprefix("Partition:") == result["source"].split("/")[1]  # Java's own choice.

    described = tool("consumer.group.ConsumerGroupCommand", "--describe", "--group", pipeline.group)
    members = [line.split() for line in described.splitlines() if line.startswith(pipeline.group)]
    assert [(row[5], row[-1].partition("-")[0]) for row in members] == [("0", "tingfeng")] * 3

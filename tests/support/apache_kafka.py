"""Apache Kafka on loopback, for tests and benchmarks. Run as a module, it serves on port 9092."""

import base64
import fcntl
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from confluent_kafka import KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic, OffsetSpec

ROOT = Path(__file__).parents[2]
POM = ROOT / "deploy/kafka/pom.xml"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class KafkaUnavailable(Exception):
    """Java or Maven is missing, or the jars cannot be fetched."""


@cache
def jars():
    """The folder of Kafka's jars, fetched on first use."""
    folder = ROOT / ".cache" / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:8]}"
    for tool in ["java"] if folder.exists() else ["java", "mvn"]:
        if not shutil.which(tool):
            raise KafkaUnavailable(f"Apache Kafka needs Java 17 and Maven, and `{tool}` is not installed")
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            fetch = ["mvn", "-q", "-B", "-f", POM, goal, f"-DoutputDirectory={partial}"]
            if (done := subprocess.run(fetch, capture_output=True, text=True, timeout=900)).returncode:
                raise KafkaUnavailable(f"Maven could not fetch Apache Kafka: {done.stdout[-500:]}")
            partial.rename(folder)
    return folder


def java(main_class, *arguments, jvm=(*QUICK_START, "-Xmx256m")):
    """The command line that runs one of Kafka's programs."""
    logging = "-Dlog4j2.level=WARN"
    return ["java", *jvm, logging, "-cp", f"{jars()}/*", main_class, *map(str, arguments)]


def free_ports(count):
    """Ports below those the system hands out, so that none is taken while its broker restarts."""
    ports = []
    with ExitStack() as held:
        while len(ports) < count:
            port = 20_000 + int.from_bytes(os.urandom(2)) % 12_000
            with suppress(OSError):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
                ports.append(port)
    return ports


class ApacheKafka:
    """A KRaft cluster in a temporary folder. Use it in a `with` block.

    `listeners` adds listeners to a single broker, as {name: security protocol}; `ports` then has their ports.
    `tuned` gives the JVM its optimising compiler and a larger heap, for measuring speed.
    """

    def __init__(self, brokers=1, *, port=None, settings=None, listeners=None, tuned=False):
        listeners = listeners or {}
        ports = iter(free_ports(2 * brokers + len(listeners)))
        self._client_ports = [port or next(ports) for _ in range(brokers)]
        self._controller_ports = [next(ports) for _ in range(brokers)]
        self._listeners = listeners
        self.ports = {name: next(ports) for name in listeners}
        self.address = ",".join(f"127.0.0.1:{each}" for each in self._client_ports)
        self._settings = settings or {}
        self._jvm = ["-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"] if tuned else [*QUICK_START, "-Xmx512m"]
        self._processes = {}
        self.nodes = range(brokers)

    def __enter__(self):
        jars()
        self.folder = Path(tempfile.mkdtemp(prefix="tingfeng-kafka-"))
        try:
            self._format()
            for node in self.nodes:
                self.start(node, wait=False)
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for node in list(self._processes):
            self.stop(node)
        shutil.rmtree(self.folder)

    def _properties(self, node):
        replicas = min(3, len(self.nodes))
        ports = {"PLAINTEXT": self._client_ports[node], **self.ports}
        advertised = ",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items())
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT", **self._listeners}
        voters = (f"{voter}@127.0.0.1:{port}" for voter, port in enumerate(self._controller_ports))
        return {
            "process.roles": "broker,controller",
            "node.id": node,
            "controller.quorum.voters": ",".join(voters),
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{advertised},CONTROLLER://127.0.0.1:{self._controller_ports[node]}",
            "advertised.listeners": advertised,
            "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, kind in protocols.items()),
            "log.dirs": self.folder / f"data-{node}",
            "num.partitions": 4,
            "default.replication.factor": replicas,
            "min.insync.replicas": min(2, replicas),
            "offsets.topic.num.partitions": 3,
            "offsets.topic.replication.factor": replicas,
            "transaction.state.log.num.partitions": 3,
            "transaction.state.log.replication.factor": replicas,
            "transaction.state.log.min.isr": min(2, replicas),
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 4000,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
        } | self._settings

    def _format(self):
        cluster_id = base64.urlsafe_b64encode(b"k" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        for node in self.nodes:
            file = self.folder / f"{node}.properties"
            file.write_text("".join(f"{key}={value}\n" for key, value in self._properties(node).items()))
            command = java("kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", file)
            subprocess.run(command, check=True, capture_output=True, timeout=180)

    def start(self, node=0, *, wait=True):
        with (self.folder / f"{node}.log").open("a") as log:
            command = java("kafka.Kafka", self.folder / f"{node}.properties", jvm=self._jvm)
            self._processes[node] = subprocess.Popen(command, stdout=log, stderr=log)
        if wait:
            self.wait_until_ready()

    def stop(self, node=0, how=signal.SIGKILL):
        process = self._processes.pop(node)
        process.send_signal(how)
        process.wait(120)

    def pid(self, node=0):
        return self._processes[node].pid

    def admin(self):
        return AdminClient(
            {"bootstrap.servers": self.address, "log_level": 0, "reconnect.backoff.max.ms": 200}
        )

    def wait_until_ready(self):
        deadline, admin = time.monotonic() + 180, self.admin()
        while time.monotonic() < deadline:
            for node, process in self._processes.items():
                if process.poll() is not None:
                    raise RuntimeError(f"Kafka stopped:\n{(self.folder / f'{node}.log').read_text()[-3000:]}")
            with suppress(KafkaException):
                if len(admin.list_topics(timeout=5).brokers) >= len(self._processes):
                    return
            time.sleep(0.2)
        raise TimeoutError("Kafka did not start")

    def wait_until_replicated(self):
        """Until every replica has caught up, so that another broker may be stopped."""
        deadline, admin = time.monotonic() + 180, self.admin()
        while time.monotonic() < deadline:
            topics = admin.list_topics(timeout=30).topics.values()
            if all(
                len(each.isrs) == len(each.replicas) for topic in topics for each in topic.partitions.values()
            ):
                return
            time.sleep(0.5)
        raise TimeoutError("Kafka's replicas did not catch up")

    def create_topics(self, *names, partitions=4, settings=None):
        create_topics(self.admin(), *names, partitions=partitions, settings=settings)


def create_topics(admin, *names, partitions=4, settings=None):
    """Return once the topics can be used."""
    if not names:
        return
    for created in admin.create_topics(
        [NewTopic(name, partitions, config=settings or {}) for name in names]
    ).values():
        created.result(60)
    ends = {
        TopicPartition(name, number): OffsetSpec.latest() for name in names for number in range(partitions)
    }
    deadline = time.monotonic() + 90
    while not set(names) <= admin.list_topics(timeout=30).topics.keys() or any(
        answer.exception(90) for answer in admin.list_offsets(ends).values()
    ):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Kafka did not make {names} usable")
        time.sleep(0.02)


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), ApacheKafka(port=9092) as kafka:
            print(f"Apache Kafka is at {kafka.address}. Ctrl-C stops it and deletes its data.", flush=True)
            signal.pause()
    except (KafkaUnavailable, RuntimeError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()

"""The demo's broker and worker."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from confluent_kafka import Producer
from msgspec.structs import replace

from tingfeng.errors import TingfengError
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.config.settings import HttpConfig
from tingfeng.worker.embedded import embedded_broker
from tingfeng.worker.monitoring.http import PortUnavailable
from tingfeng.worker.worker import Worker


@contextmanager
def demo_worker() -> Iterator[Worker]:
    """A worker that is not yet running, with a broker that lasts for the block."""
    config = load_config(Path(__file__).with_name("demo.toml"))
    with embedded_broker() as address:
        config = replace(config, kafka=replace(config.kafka, bootstrap_servers=address))
        with Producer({"bootstrap.servers": address}) as producer:
            for topic in (*config.inputs, *config.outputs):
                producer.list_topics(topic, timeout=10)  # On this broker, a producer's question creates it.
        try:
            worker = Worker(config)
        except PortUnavailable:
            worker = Worker(replace(config, http=HttpConfig(listen="127.0.0.1:0")))
        yield worker


@contextmanager
def running(worker: Worker) -> Iterator[Callable[[], None]]:
    """Run the worker on a thread. Yields a function that raises the worker's error, if it has ended."""
    with ThreadPoolExecutor(1, "worker") as thread:
        outcome = thread.submit(worker.run)

        def check() -> None:
            if outcome.done():
                raise outcome.exception() or TingfengError("the worker stopped before the demo was over")

        try:
            yield check
        finally:
            worker.stop()
        outcome.result()

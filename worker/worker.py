"""The worker: routes, health and the HTTP port, kept going from one session to the next."""

import logging
import threading
from concurrent.futures import Future, wait
from contextlib import closing

from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.deadlines import awaited, in_background
from tingfeng.worker.clients.producers import Producers
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.group import Group
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.delivery.session import Session
from tingfeng.worker.faults import PassingFault, TooLarge
from tingfeng.worker.monitoring.health import LOOK_SECONDS, Health
from tingfeng.worker.monitoring.http import HttpServer
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.monitoring.monitor import Monitor
from tingfeng.worker.routes.route import Route

log = logging.getLogger("tingfeng.worker")

RETRY_SECONDS = 1
STOP_SECONDS = 8


class Worker:
    """Making one loads the models and binds the HTTP port. `run` it once, on any thread."""

    def __init__(self, config: Config) -> None:
        config.refuse_feedback()
        self.config = config
        self.metrics = Metrics()
        self.routes = [Route(route, self.metrics) for route in config.routes]
        self.health = Health(config.health)
        self.http = HttpServer(config.http, self.metrics, self.health)
        self._stop = threading.Event()
        self._has_reviewed_group = False
        for topic in config.inputs:
            self.metrics.topic_paused.labels(topic)
            self.metrics.offsets_aged_out.labels(topic)

    def run(self) -> None:
        """Block until `stop` is called and all is committed. Raise `TingfengError` if it cannot go on.

        The loop has a thread of its own, because a call into a client can neither be interrupted nor hear a
        signal. Leaving the loop behind commits nothing, so it loses nothing.
        """
        with self.http.serving():
            loop = in_background("delivery", self._deliver)
            try:
                while wait([loop], LOOK_SECONDS).not_done and not self._stop.is_set():
                    self.health.look_at_the_loop()
                if self._stop.is_set():
                    self._await_stop(loop)
                else:
                    loop.result()
            finally:
                self.stop()
        log.info("stopped")

    def stop(self) -> None:
        """Ask `run` to finish, within `STOP_SECONDS`. Safe from any thread, and from a signal handler."""
        if not self._stop.is_set():  # Setting takes a lock, which a signal could find held.
            self._stop.set()

    def _await_stop(self, loop: Future[None]) -> None:
        try:
            awaited(STOP_SECONDS, "finish with Kafka", loop)
        except PassingFault as fault:
            log.warning("%s. What is not committed is left for the next worker", fault)

    def _deliver(self) -> None:
        config, kafka = self.config, self.config.kafka
        self.health.beat()
        with closing(client_for(kafka).open_cluster(kafka)) as cluster:
            cluster.topic_ids([*config.inputs, *config.outputs])  # Fails at once where an ACL is missing.
            producers, group = Producers(kafka, config.outputs, cluster), Group(config, cluster)
            monitor = Monitor(config, cluster, self.health, self.metrics)
            log.info(
                "reading %s from %s as group %r, %s; metrics at %s/metrics",
                *(", ".join(config.inputs), kafka.bootstrap_servers, kafka.group, kafka.delivery),
                self.http.url,
            )
            with monitor.running():
                while not self._stop.is_set():
                    try:
                        producers.adapting(lambda: self._run_session(producers, group, monitor))
                    except PassingFault as fault:
                        monitor.ledger = Ledger()
                        self._recover(fault, producers)

    def _run_session(self, producers: Producers, group: Group, monitor: Monitor) -> None:
        if not self._has_reviewed_group:
            for warning in group.review():
                log.warning("%s", warning)
            self._has_reviewed_group = True
        if not self.health.outage:
            producers.limits.ask(group.cluster)
        session = Session(self.config, self.routes, group, self.health, self.metrics)
        monitor.ledger = session.ledger
        session.run(producers, self._stop)

    def _recover(self, fault: PassingFault, producers: Producers) -> None:
        if self._stop.is_set():
            raise fault
        self.health.note_fault(str(fault))
        log.error("%s. Starting again from the committed offsets", fault)
        if isinstance(fault, TooLarge):
            producers.limits.halve(fault.topic)
        self._stop.wait(RETRY_SECONDS)

"""The worker: routes, health and the HTTP port, kept going from one session to the next."""

import logging
import threading
import time
from contextlib import closing

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.interface import Cluster
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.guarantees import Guarantor
from tingfeng.worker.delivery.ledger import Ledger
from tingfeng.worker.delivery.session import Session
from tingfeng.worker.faults import PassingFault, TooLarge
from tingfeng.worker.monitoring.health import Health
from tingfeng.worker.monitoring.http import HttpServer
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.monitoring.monitor import Monitor
from tingfeng.worker.routes.route import Route

log = logging.getLogger("tingfeng.worker")

RETRY_SECONDS = 1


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
        for topic in config.inputs:
            self.metrics.topic_paused.labels(topic)
            self.metrics.offsets_aged_out.labels(topic)

    def run(self) -> None:
        """Block until `stop` is called and all is committed. Raise `TingfengError` if it cannot go on."""
        kafka = self.config.kafka
        with self.http.serving(), closing(client_for(kafka).open_cluster(kafka)) as cluster:
            for topic in (*self.config.inputs, *self.config.outputs):
                cluster.partitions(topic)  # Fails at once where an ACL is missing.
            log.info(
                "reading %s from %s as group %r, %s; metrics at %s/metrics",
                *(", ".join(self.config.inputs), kafka.bootstrap_servers, kafka.group, kafka.delivery),
                self.http.url,
            )
            self._run_sessions(cluster)
        log.info("stopped")

    def stop(self) -> None:
        """Ask `run` to finish. Safe from any thread, and from a signal handler."""
        self._stop.set()

    def _run_sessions(self, cluster: Cluster) -> None:
        guarantor = Guarantor(self.config.kafka, self.config.outputs)
        monitor = Monitor(self.config, cluster, self.health, self.metrics)
        with monitor.running():
            while not self._stop.is_set():
                session = Session(self.config, self.routes, cluster, self.health, self.metrics)
                monitor.ledger = session.ledger
                try:
                    if not self.health.outage:
                        guarantor.limits.ask(cluster)
                    session.run(guarantor, self._stop)
                except PassingFault as fault:
                    monitor.ledger = Ledger()
                    self._recover(fault, guarantor)

    def _recover(self, fault: PassingFault, guarantor: Guarantor) -> None:
        if self._stop.is_set():
            if self.config.kafka.delivery == "at-least-once":
                raise TingfengError(f"stopped without a last commit, so some records will repeat: {fault}")
            log.warning("the last transaction is left for the next worker: %s", fault)
            return
        self.health.note_fault(str(fault))
        log.error("%s. Starting again from the committed offsets", fault)
        if isinstance(fault, TooLarge):
            guarantor.limits.halve(fault.topic)
        time.sleep(RETRY_SECONDS)  # Waiting on the event takes a lock that a signal handler's `stop` needs.

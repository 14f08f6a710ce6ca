"""Opens producers, and keeps what they learn of the cluster: its size limits and the features it lacks."""

import logging
import uuid
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import client_for
from tingfeng.worker.clients.interface import Cluster, Producer
from tingfeng.worker.clients.options import is_idempotent
from tingfeng.worker.clients.size_limits import SizeLimits
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.faults import Unsupported

log = logging.getLogger(__name__)


class Producers:
    """Using the transactional id again aborts the transaction that a fault left open.

    It need not survive a restart, because the group fences a stale worker.
    """

    def __init__(self, kafka: KafkaConfig, topics: Iterable[str], cluster: Cluster) -> None:
        self._kafka = kafka
        self._client = client_for(kafka)
        self.limits = SizeLimits(kafka, topics)
        self.transactional_id = None
        if kafka.delivery == "exactly-once":
            require_transactions(kafka, cluster)
            self.transactional_id = f"{kafka.group}-{uuid.uuid4()}"

    def open(self) -> Producer:
        return self._client.open_producer(self._kafka, self.limits.by_topic, self.transactional_id)

    def adapting(self, write: Callable[[], None]) -> None:
        """Call `write`, which opens a producer, again with each feature off that the cluster refuses."""
        while True:
            try:
                return write()
            except Unsupported as refusal:
                self._turn_off_a_feature(refusal)

    def _turn_off_a_feature(self, refusal: Unsupported) -> None:
        for feature in refusal.features:
            key, off = self._client.WITHOUT[feature]
            if key not in self._kafka.options and not (feature == "idempotence" and self.transactional_id):
                log.warning("%s. Going on without %s (%r in [kafka.options])", refusal, feature, key)
                self._kafka = replace(self._kafka, options=self._kafka.options | {key: off})
                return
        keys = " and ".join(repr(self._client.WITHOUT[feature][0]) for feature in refusal.features)
        mode = (
            ", and whether it has the transactions that exactly-once needs" if self.transactional_id else ""
        )
        raise TingfengError(f"{refusal}. Check what it allows for {keys} in [kafka.options]{mode}")


def require_transactions(kafka: KafkaConfig, cluster: Cluster) -> None:
    key, _ = client_for(kafka).WITHOUT["idempotence"]
    if not is_idempotent(kafka, key):
        raise TingfengError(f"exactly-once needs idempotence; remove {key!r} from `kafka.options`")
    # Both clients would go on without fencing in silence, and a dropped worker could commit duplicates.
    if not cluster.fences_by_group():
        raise TingfengError(
            'exactly-once needs brokers of Kafka 2.5 or later; set `kafka.delivery = "at-least-once"`'
        )

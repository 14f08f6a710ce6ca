"""confluent-kafka, the default client."""

from tingfeng.worker.clients.confluent.cluster import ConfluentCluster as open_cluster
from tingfeng.worker.clients.confluent.consumer import ConfluentConsumer as open_consumer
from tingfeng.worker.clients.confluent.ordered_producer import open_producer
from tingfeng.worker.clients.confluent.settings import SIZE_OPTION, WITHOUT

__all__ = ["SIZE_OPTION", "WITHOUT", "open_cluster", "open_consumer", "open_producer"]

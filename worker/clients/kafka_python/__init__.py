"""kafka-python, the client in pure Python."""

from tingfeng.worker.clients.kafka_python.cluster import PythonCluster as open_cluster
from tingfeng.worker.clients.kafka_python.consumer import PythonConsumer as open_consumer
from tingfeng.worker.clients.kafka_python.producer import PythonProducer as open_producer
from tingfeng.worker.clients.kafka_python.settings import SIZE_OPTION, WITHOUT

__all__ = ["SIZE_OPTION", "WITHOUT", "open_cluster", "open_consumer", "open_producer"]

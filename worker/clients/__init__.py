"""confluent-kafka and kafka-python behind one narrow interface."""

from importlib import import_module
from typing import cast

from tingfeng.worker.clients.interface import Client
from tingfeng.worker.config.kafka import KafkaConfig


def client_for(kafka: KafkaConfig) -> Client:
    """Import only the library that the config asks for."""
    return cast(Client, import_module(f"{__name__}.{kafka.client.replace('-', '_')}"))

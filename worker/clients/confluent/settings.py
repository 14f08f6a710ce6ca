"""From `[kafka]` to librdkafka's properties."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from confluent_kafka import KafkaException

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import options
from tingfeng.worker.config.kafka import KafkaConfig

T = TypeVar("T")

SIZE_OPTION = "message.max.bytes"
WITHOUT = {"compression": ("compression.type", "none"), "idempotence": ("enable.idempotence", False)}

_FIXED = {
    "acks": ("all", "-1"),
    "request.required.acks": ("all", "-1"),
    "partitioner": ("murmur2_random",),
    "delivery.report.only.error": ("true",),
    "enable.auto.commit": ("false",),
    "auto.commit.enable": ("false",),
    "auto.offset.reset": ("earliest",),
    "isolation.level": ("read_committed",),
    "enable.partition.eof": ("false",),
    "group.protocol": ("classic",),
    "partition.assignment.strategy": ("cooperative-sticky",),
    "metadata.broker.list": (),
    "test.mock.num.brokers": (),
}

_log = logging.getLogger("librdkafka")
_log.addHandler(logging.NullHandler())
# Every option goes to the consumer and to the producer, and each would warn of those meant for the other.
_log.addFilter(lambda record: "CONFWARN" not in record.getMessage())


def build(
    make: Callable[[dict[str, Any]], T], kafka: KafkaConfig, tuning: dict[str, Any], fixed: dict[str, Any]
) -> T:
    """Make a client. The user's options override `tuning`, but not `fixed`."""
    options.refuse_unsafe(kafka.options, _FIXED)
    common = {
        "bootstrap.servers": kafka.bootstrap_servers,
        "client.id": options.CLIENT_ID,
        "logger": _log,
        "log_level": 4,
        "socket.nagle.disable": True,
        "reconnect.backoff.max.ms": options.RECONNECT_MS,
        "topic.metadata.refresh.interval.ms": options.METADATA_AGE_MS,
        "metadata.max.age.ms": 900_000,
    }
    try:
        return make(common | _security(kafka) | tuning | kafka.options | fixed)
    except KafkaException as error:
        cause = error.args[0].str()
    except (TypeError, ValueError) as error:
        cause = str(error)
    raise TingfengError(f"confluent-kafka refused a setting in [kafka.options] or [kafka.tls]: {cause}")


def producer_settings(
    kafka: KafkaConfig, size_limits: Mapping[str, int], transactional_id: str | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The `tuning` and the `fixed` for `build`."""
    tuning = {
        SIZE_OPTION: max(1000, *size_limits.values()),
        "batch.size": min(1_000_000, *size_limits.values()),
        "compression.type": "lz4",
        "linger.ms": 5,
        "message.timeout.ms": kafka.timeout_ms,
        "topic.metadata.propagation.max.ms": round(kafka.query_seconds * 500),
    }
    fixed: dict[str, Any] = {
        "enable.idempotence": options.is_idempotent(kafka, "enable.idempotence"),
        "partitioner": "murmur2_random",
        "queue.buffering.max.messages": 0,
        "delivery.report.only.error": True,
    }
    if not fixed["enable.idempotence"]:
        # Only a flush sends a batch: see ordered_producer.py.
        fixed |= {"linger.ms": kafka.timeout_ms // 2, "batch.num.messages": 10_000}
    if transactional_id:
        tuning["transaction.timeout.ms"] = kafka.timeout_ms
        # Bootstrapping again retires every broker's handle unseen: see broker_watch.py. A producer that has
        # lost all its brokers fails instead, and the next one bootstraps.
        tuning["metadata.recovery.strategy"] = "none"
        fixed["transactional.id"] = transactional_id
    return tuning, fixed


def _security(kafka: KafkaConfig) -> dict[str, Any]:
    settings: dict[str, Any] = {"security.protocol": kafka.security_protocol}
    if tls := kafka.tls:
        settings |= {
            "ssl.ca.location": tls.ca_file,
            "ssl.certificate.location": tls.cert_file,
            "ssl.key.location": tls.key_file,
            "ssl.key.password": tls.key_password,
            "ssl.endpoint.identification.algorithm": "https" if tls.verify_hostname else "none",
        }
    if sasl := kafka.sasl:
        settings |= {
            "sasl.mechanism": sasl.mechanism,
            "sasl.username": sasl.username,
            "sasl.password": sasl.password,
        }
    return {key: value for key, value in settings.items() if value is not None}

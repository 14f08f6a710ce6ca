"""From `[kafka]` to kafka-python's arguments."""

import difflib
import ssl
from typing import Any

import msgspec
from kafka import KafkaConsumer, KafkaProducer

from tingfeng.errors import TingfengError
from tingfeng.worker.clients import options
from tingfeng.worker.clients.kafka_python.connecting import connect
from tingfeng.worker.config.kafka import KafkaConfig, TlsConfig

SIZE_OPTION = "max_request_size"
WITHOUT = {"compression": ("compression_type", "none"), "idempotence": ("enable_idempotence", False)}

_DEFAULTS = KafkaConsumer.DEFAULT_CONFIG | KafkaProducer.DEFAULT_CONFIG
_FIXED = {
    "acks": ("all", "-1"),
    "enable_auto_commit": ("false",),
    "auto_offset_reset": ("earliest",),
    "isolation_level": ("read_committed",),
    "partitioner": (),
    "partition_assignment_strategy": (),
    "key_serializer": (),
    "value_serializer": (),
    "key_deserializer": (),
    "value_deserializer": (),
}


def build(make: Any, kafka: KafkaConfig, tuning: dict[str, Any], fixed: dict[str, Any]) -> Any:
    """Make a client and connect it. The user's options override `tuning`, but not `fixed`."""
    options.refuse_unsafe(kafka.options, _FIXED)
    common = {
        "bootstrap_servers": [address.strip() for address in kafka.bootstrap_servers.split(",")],
        "client_id": options.CLIENT_ID,
        "metrics_enabled": False,
        "reconnect_backoff_max_ms": options.RECONNECT_MS,
        "metadata_max_age_ms": options.METADATA_AGE_MS,
    }
    typed = {key: _typed(key, value) for key, value in kafka.options.items()}
    settings = common | _security(kafka) | tuning | typed | fixed
    return connect(make, {key: settings[key] for key in settings if key in make.DEFAULT_CONFIG}, kafka)


def _typed(key: str, value: Any) -> Any:
    """TOML has no tuples and no null, and values from the environment are all strings."""
    if key not in _DEFAULTS:
        choices = ", ".join(difflib.get_close_matches(key, _DEFAULTS, cutoff=0))
        raise TingfengError(
            f"`kafka.options`: kafka-python has no option {key!r}; the nearest are: {choices}"
        )
    if (key, value) == WITHOUT["compression"]:
        return None
    if isinstance(_DEFAULTS[key], int):
        try:
            return msgspec.convert(value, type(_DEFAULTS[key]), strict=False)
        except msgspec.ValidationError as error:
            raise TingfengError(f"`kafka.options.{key}`: {error}") from None
    return tuple(value) if isinstance(value, list) else value


def _security(kafka: KafkaConfig) -> dict[str, Any]:
    settings: dict[str, Any] = {"security_protocol": kafka.security_protocol}
    if tls := kafka.tls:
        settings |= {"ssl_context": _ssl_context(tls), "ssl_check_hostname": tls.verify_hostname}
    if sasl := kafka.sasl:
        settings |= {
            "sasl_mechanism": sasl.mechanism,
            "sasl_plain_username": sasl.username,
            "sasl_plain_password": sasl.password,
        }
    return settings


def _ssl_context(tls: TlsConfig) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=tls.ca_file)
        context.check_hostname = tls.verify_hostname
        if tls.cert_file:
            # With no password at all, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(tls.cert_file, tls.key_file, tls.key_password or "")
    except OSError as error:
        raise TingfengError(
            f"cannot load the files in [kafka.tls] ({error}); they must be PEM, with the right `key_password`"
        ) from None
    return context

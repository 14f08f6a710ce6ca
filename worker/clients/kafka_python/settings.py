"""From `[kafka]` to kafka-python's arguments."""

import difflib
import logging
import ssl
import time
from typing import Any

import msgspec
from kafka import KafkaConsumer, KafkaProducer
from kafka.errors import (
    KafkaError,
    KafkaTimeoutError,
    SaslAuthenticationFailedError,
    UnsupportedSaslMechanismError,
)

from tingfeng.errors import TingfengError
from tingfeng.worker import faults
from tingfeng.worker.clients import shared
from tingfeng.worker.config.kafka import KafkaConfig, TlsConfig

SIZE_OPTION = "max_request_size"

_DEFAULTS = KafkaConsumer.DEFAULT_CONFIG | KafkaProducer.DEFAULT_CONFIG
_FIXED = {
    "acks": ("all", "-1"),
    "enable_idempotence": ("true",),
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
    shared.refuse_unsafe(kafka.options, _FIXED)
    common = {
        "bootstrap_servers": [address.strip() for address in kafka.bootstrap_servers.split(",")],
        "client_id": "tingfeng",
        "metrics_enabled": False,
        "reconnect_backoff_max_ms": shared.RECONNECT_MS,
        "metadata_max_age_ms": shared.METADATA_AGE_MS,
    }
    options = {key: _typed(key, value) for key, value in kafka.options.items()}
    settings = common | _security(kafka) | tuning | options | fixed
    return _connect(make, {key: settings[key] for key in settings if key in make.DEFAULT_CONFIG}, kafka)


def _typed(key: str, value: Any) -> Any:
    """TOML has no tuples, and values from the environment are all strings."""
    if key not in _DEFAULTS:
        choices = ", ".join(difflib.get_close_matches(key, _DEFAULTS, cutoff=0))
        raise TingfengError(
            f"`kafka.options`: kafka-python has no option {key!r}; the nearest are: {choices}"
        )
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


class _ConnectionErrors(logging.Handler):
    """kafka-python logs why a connection failed, tries again, and in the end raises only a timeout."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: list[Exception] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen += [each for each in record.args or () if isinstance(each, Exception)]


def _connect(make: Any, settings: dict[str, Any], kafka: KafkaConfig) -> Any:
    address, errors = kafka.bootstrap_servers, _ConnectionErrors()
    deadline, wait = time.monotonic() + kafka.query_seconds, 1.0
    logging.getLogger("kafka.net").addHandler(errors)
    try:
        while (left := deadline - time.monotonic()) > 0:
            try:
                return make(**settings | {"bootstrap_timeout_ms": min(wait, left) * 1000})
            except KafkaTimeoutError:
                wait *= 2
            except (KafkaError, ValueError, TypeError) as error:
                raise TingfengError(f"kafka-python refused a setting in [kafka]: {error}") from None
            for seen in errors.seen:
                if isinstance(seen, SaslAuthenticationFailedError | UnsupportedSaslMechanismError):
                    raise faults.login_refused(address, str(seen))
                if "CERTIFICATE" in str(seen) or "ALERT" in str(seen):
                    raise faults.tls_failed(address, str(seen))
    finally:
        logging.getLogger("kafka.net").removeHandler(errors)
    raise faults.unreachable(address, str(errors.seen[0]) if errors.seen else "no answer")

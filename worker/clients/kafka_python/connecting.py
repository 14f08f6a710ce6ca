"""Connecting with kafka-python, which logs why a connection failed and in the end raises only a timeout."""

import logging
import time
from typing import Any

from kafka import errors
from kafka.net.compat import KafkaNetClient

from tingfeng.errors import TingfengError
from tingfeng.worker import faults
from tingfeng.worker.config.kafka import KafkaConfig

# Closing a client cancels its metadata refresh, which the library would log as an error.
logging.getLogger("kafka.cluster").addFilter(lambda record: "Cancelled" not in record.getMessage())
# A rebalance waits for the cluster on the library's network thread, on purpose.
logging.getLogger("kafka.net.selector").addFilter(lambda record: "blocking" not in record.getMessage())

# OpenSSL's words for what only its strict checks refuse.
_STRICT_X509 = ("key usage extension", "key identifier", "not marked critical", "basic constraints")
_STRICT_X509_ADVICE = (
    "From Python 3.13, kafka-python checks certificates strictly by RFC 5280. "
    'Issue the certificate again with that extension, or set `kafka.client = "confluent"`'
)


class _LoggedErrors(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.seen: list[Exception] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen += [each for each in record.args or () if isinstance(each, Exception)]


def connect(make: Any, settings: dict[str, Any], kafka: KafkaConfig) -> Any:
    """Try in spells that start short, so that a refusal is reported without waiting for the timeout."""
    address, logged = kafka.bootstrap_servers, _LoggedErrors()
    deadline, wait = time.monotonic() + kafka.query_seconds, 1.0
    logging.getLogger("kafka.net").addHandler(logged)
    try:
        while (left := deadline - time.monotonic()) > 0:
            if client := _attempt(make, settings | {"bootstrap_timeout_ms": min(wait, left) * 1000}):
                return client
            _raise_if_refused(address, logged.seen)
            wait *= 2
    finally:
        logging.getLogger("kafka.net").removeHandler(logged)
    cause = str(logged.seen[0]) if logged.seen else "no answer"
    if kafka.sasl and "disconnected" in cause:
        # Over TLS the library can drop a refusal that arrives together with the end of the connection.
        raise faults.PassingFault(str(faults.login_refused(address, "it hung up without saying why")))
    raise faults.unreachable(address, cause)


def _attempt(make: Any, settings: dict[str, Any]) -> Any:
    """The client, or None if it timed out."""
    networks: list[Any] = []

    def network(**given: Any) -> Any:
        networks.append(made := KafkaNetClient(**given))
        # The library takes this setting but does not pass it on.
        made.cluster.config["allow_auto_create_topics"] = given.get("allow_auto_create_topics", False)
        return made

    try:
        return make(**settings | {"kafka_client": network})
    except (errors.KafkaError, ValueError, TypeError) as error:
        for abandoned in networks:
            abandoned.close()
        if isinstance(error, errors.KafkaTimeoutError):
            return None
        raise TingfengError(f"kafka-python refused a setting in [kafka]: {error}") from None


def _raise_if_refused(address: str, seen: list[Exception]) -> None:
    for error in seen:
        if isinstance(error, errors.SaslAuthenticationFailedError | errors.UnsupportedSaslMechanismError):
            raise faults.login_refused(address, str(error))
        if any(words in str(error).lower() for words in _STRICT_X509):
            raise faults.tls_failed(address, str(error), _STRICT_X509_ADVICE)
        if "CERTIFICATE" in str(error) or "ALERT" in str(error):
            raise faults.tls_failed(address, str(error))

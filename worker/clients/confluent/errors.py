"""From librdkafka's errors to Tingfeng's."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import KafkaError, KafkaException

from tingfeng.errors import TingfengError
from tingfeng.worker import faults

_DENIED = {
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
    KafkaError.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
}
_WRITE_REFUSED = {
    KafkaError.UNKNOWN_TOPIC_OR_PART,
    KafkaError._UNKNOWN_TOPIC,
    KafkaError.TOPIC_EXCEPTION,
    KafkaError.INVALID_RECORD,
    KafkaError.INVALID_TIMESTAMP,
    KafkaError.POLICY_VIOLATION,
}
_TOO_LARGE = {KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE}
_UNSUPPORTED: dict[int, tuple[faults.Feature, ...]] = {
    KafkaError.UNSUPPORTED_COMPRESSION_TYPE: ("compression",),
    KafkaError.UNSUPPORTED_FOR_MESSAGE_FORMAT: ("compression", "idempotence"),
    KafkaError.CLUSTER_AUTHORIZATION_FAILED: ("idempotence",),  # The IdempotentWrite ACL, before Kafka 2.8.
    KafkaError.UNSUPPORTED_VERSION: ("idempotence",),
    KafkaError._UNSUPPORTED_FEATURE: ("idempotence",),
}


def translate(error: KafkaError, action: str) -> TingfengError:
    if error.code() in _DENIED:
        return faults.not_authorized(action, error.str())
    return faults.PassingFault(f"could not {action}: {error.str()}")


def translate_write(error: KafkaError, topic: str) -> TingfengError:
    if features := _UNSUPPORTED.get(error.code()):
        return faults.Unsupported(topic, error.str(), *features)
    if error.code() in _DENIED:
        return faults.not_authorized(f"write to topic {topic!r}", error.str())
    if error.code() in _WRITE_REFUSED:
        return faults.write_refused(topic, error.str())
    if error.code() in _TOO_LARGE:
        return faults.TooLarge(topic)
    return faults.unacknowledged(repr(topic), error.str())


@contextmanager
def translated(action: str) -> Iterator[None]:
    try:
        yield
    except KafkaException as error:
        raise translate(error.args[0], action) from None

"""From kafka-python's errors to Tingfeng's."""

from collections.abc import Iterator
from contextlib import contextmanager

from kafka import errors

from tingfeng.errors import TingfengError
from tingfeng.worker import faults

_WRITE_REFUSED = (
    errors.InvalidTopicError,
    errors.InvalidRecordError,
    errors.InvalidTimestampError,
    errors.PolicyViolationError,
)
_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)


def translate(error: Exception, action: str) -> TingfengError:
    if isinstance(error, errors.AuthorizationError):
        return faults.not_authorized(action, str(error))
    return faults.PassingFault(f"could not {action}: {error}")


def translate_write(error: Exception, topic: str) -> TingfengError:
    if isinstance(error, errors.UnsupportedCompressionTypeError):
        return faults.Unsupported(topic, str(error), "compression")
    if isinstance(error, errors.UnsupportedForMessageFormatError):
        return faults.Unsupported(topic, str(error), "compression", "idempotence")
    # A refused producer id comes as a plain `KafkaError`.
    if isinstance(error, errors.ClusterAuthorizationFailedError) or "InitProducerId" in str(error):
        return faults.Unsupported(topic, str(error), "idempotence")
    if isinstance(error, errors.AuthorizationError):
        return faults.not_authorized(f"write to topic {topic!r}", str(error))
    if isinstance(error, _WRITE_REFUSED):
        return faults.write_refused(topic, str(error))
    if isinstance(error, _TOO_LARGE):
        return faults.TooLarge(topic)
    return faults.unacknowledged(repr(topic), str(error))


@contextmanager
def translated(action: str) -> Iterator[None]:
    try:
        yield
    except errors.KafkaError as error:
        raise translate(error, action) from None

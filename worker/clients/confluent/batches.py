"""From confluent-kafka's messages to columns."""

import gc
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

import confluent_kafka

from tingfeng.worker import faults
from tingfeng.worker.records import Batch, Headers

# The stubs allow None and str in places where a fetched record never has them.
Message: Any = confluent_kafka.Message


def batches_of(messages: list[Any]) -> list[Batch]:
    """One for each topic."""
    if len(set(map(Message.topic, messages))) == 1:
        return [_batch(messages)]
    messages.sort(key=Message.topic)
    return [_batch(list(run)) for _, run in groupby(messages, Message.topic)]


def _batch(messages: list[Any]) -> Batch:
    return Batch(
        topic=cast(str, messages[0].topic()),
        partitions=list(map(Message.partition, messages)),
        offsets=list(map(Message.offset, messages)),
        timestamps=list(map(itemgetter(1), map(Message.timestamp, messages))),
        keys=list(map(Message.key, messages)),
        values=list(map(Message.value, messages)),
        headers=_headers(messages),
    )


def _headers(messages: list[Any]) -> list[Headers | None]:
    try:
        return list(map(Message.headers, messages))
    except (SystemError, UnicodeDecodeError):
        faults.log_unreadable_header(messages[0].topic())
        return list(map(_readable_headers, messages))


def _readable_headers(message: Any) -> Headers:
    """For a name that is not UTF-8, the library raises once, and keeps a pair with a null pointer in it.

    Reading that half would crash the process. The collector's view of a pair leaves it out.
    """
    with suppress(SystemError, UnicodeDecodeError):
        next(map(Message.headers, [message]))  # A direct call can leave the error pending, to strike later.
    return [header for header in message.headers() or () if len(gc.get_referents(header)) == 2]

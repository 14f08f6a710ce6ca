"""How talking to Kafka fails. Any `TingfengError` but a `PassingFault` ends the worker without a commit."""

import logging
from typing import Literal

from tingfeng.errors import TingfengError

log = logging.getLogger(__name__)

Feature = Literal["compression", "idempotence"]

_topics_with_unreadable_headers: set[str] = set()


class PassingFault(TingfengError):
    """Something that may mend by itself. The worker starts again from its committed offsets."""


class TooLarge(PassingFault):
    """The broker refused a write for its size."""

    def __init__(self, topic: str) -> None:
        super().__init__(f"topic {topic!r} refused a write as larger than its max.message.bytes")
        self.topic = topic


class Unsupported(PassingFault):
    """The broker refused a write, and one of these features of the producer may be why."""

    def __init__(self, topic: str, cause: str, *features: Feature) -> None:
        super().__init__(f"the cluster does not support a write to topic {topic!r} as it was sent ({cause})")
        self.features = features


class Rewound(PassingFault):
    """An input topic no longer has the records that the session's offsets count."""


def recreated(topic: str) -> Rewound:
    return Rewound(f"topic {topic!r} was deleted and created again, so it is read from its start")


def log_unreadable_header(topic: str) -> None:
    if topic not in _topics_with_unreadable_headers:
        _topics_with_unreadable_headers.add(topic)
        log.warning("topic %r has header names that are not UTF-8; those headers are left out", topic)


def log_failed_commit(cause: object) -> None:
    log.warning("a commit failed, so some records may be labelled twice: %s", cause)


def evicted() -> PassingFault:
    return PassingFault("the group dropped this worker and gave its partitions to others")


def unacknowledged(topics: str, cause: str) -> PassingFault:
    return PassingFault(f"writes to {topics} were not acknowledged ({cause}); no offset moved past them")


def write_refused(topic: str, cause: str) -> TingfengError:
    return TingfengError(
        f"topic {topic!r} refuses writes ({cause}); no offset moved past them. "
        "Check that the topic exists and accepts these records"
    )


def not_authorized(action: str, cause: str) -> TingfengError:
    return TingfengError(
        f"not authorized to {action} ({cause}). An ACL is missing; docs/configuration.md lists those needed"
    )


def unreachable(address: str, cause: str) -> PassingFault:
    return PassingFault(
        f"cannot reach Kafka at {address} ({cause}). "
        "Check `kafka.bootstrap_servers`, and whether the listener needs [kafka.tls] or [kafka.sasl]"
    )


def login_refused(address: str, cause: str) -> TingfengError:
    return TingfengError(
        f"Kafka at {address} refused the login ({cause}). "
        "Check the username, password and mechanism in [kafka.sasl]"
    )


def tls_failed(address: str, cause: str, advice: str = "") -> TingfengError:
    advice = advice or "Check the certificates in [kafka.tls], and that the broker's names this host"
    return TingfengError(f"TLS with Kafka at {address} failed ({cause}). {advice}")


def not_created(topic: str, cause: str) -> TingfengError:
    return TingfengError(
        f"could not create topic {topic!r} ({cause}). Mend that, or create it with the cluster's own tools"
    )

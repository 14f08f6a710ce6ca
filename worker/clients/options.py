"""The tuning that both clients get, and the options that neither may be given."""

from collections.abc import Collection, Mapping
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.worker.config.kafka import KafkaConfig

CLIENT_ID = "tingfeng"
REPLICAS = 3
FENCING_COMMIT_VERSION = 3  # The first TxnOffsetCommit request that names the member, from Kafka 2.5.
SESSION_TIMEOUT_MS = 15_000
HEARTBEAT_MS = 1_000
METADATA_AGE_MS = 5_000  # How soon a new topic or partition is noticed.
RECONNECT_MS = 1_000
FETCH_BYTES = 1 << 20  # Compressed, so it may take many times as much memory.

_SET_ELSEWHERE = {
    "bootstrap.servers": "kafka.bootstrap_servers",
    "group.id": "kafka.group",
    "transactional.id": "kafka.delivery",
}


def poll_interval_ms(kafka: KafkaConfig) -> int:
    """Kafka's default, or more, so that the group does not drop a worker that waits for a slow write."""
    return max(300_000, round(kafka.publish_seconds * 1000) + 60_000)


def is_idempotent(kafka: KafkaConfig, key: str) -> bool:
    return str(kafka.options.get(key, True)).lower() not in ("false", "0")


def refuse_unsafe(options: Mapping[str, Any], fixed: Mapping[str, Collection[str]]) -> None:
    """Raise for an option that the delivery promise rests on, unless its value is among the `fixed`."""
    for key, value in options.items():
        name = key.removeprefix("topic.")
        if other_key := _SET_ELSEWHERE.get(name.replace("_", ".")):
            raise TingfengError(f"`kafka.options` may not set {key!r}; use `{other_key}`")
        if name in fixed and str(value).lower() not in fixed[name]:
            raise TingfengError(
                f"`kafka.options` may not change {key!r}: the delivery promise depends on it. Remove that key"
            )

"""Create those of a config's topics that do not exist."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tingfeng.worker.clients.deadlines import persistently
from tingfeng.worker.clients.interface import LATEST, Cluster
from tingfeng.worker.config.settings import Config
from tingfeng.worker.faults import PassingFault
from tingfeng.worker.topics import Topics


class TopicOutcome(NamedTuple):
    topic: str
    partitions: int
    created: bool


def create_topics(config: Config, partitions: int, replicas: int | None) -> Iterator[TopicOutcome]:
    """Each can be used once it is yielded. A topic that exists is left as it is."""
    with Topics(config.kafka) as topics:
        cluster = topics.cluster
        for topic in dict.fromkeys([*config.inputs, *config.outputs]):
            if found := cluster.partitions(topic):
                yield TopicOutcome(topic, len(found), created=False)
            else:
                cluster.create_topic(topic, partitions, replicas)
                usable = persistently(config.kafka.timeout_seconds, partial(_count_usable, cluster, topic))
                yield TopicOutcome(topic, usable, created=True)


def _count_usable(cluster: Cluster, topic: str, timeout: float) -> int:
    partitions = cluster.partitions(topic)
    if not partitions or not all(partitions.values()):
        raise PassingFault(f"topic {topic!r} was created, but has no leader yet; is the cluster well?")
    return len(cluster.offsets(partitions, LATEST))

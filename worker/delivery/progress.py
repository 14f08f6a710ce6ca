"""How far a group has come, read from its commits.

An offset means nothing without its topic's id: a topic that is deleted and created again starts at 0, and a
worker that has not yet noticed goes on committing its old place. So each commit carries a `Stamp`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import msgspec

from tingfeng.worker.clients.interface import LATEST, Cluster, Offsets, Partition


class Stamp(msgspec.Struct, frozen=True):
    """A commit's metadata. Kafka's own tools and release 0.1.0 write none, and their offsets count."""

    topic_id: str = ""
    routes: tuple[str, ...] = ()
    """The digests of the routes that have dealt with the last records before the offset."""

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @staticmethod
    def decode(metadata: str) -> "Stamp":
        try:
            return msgspec.json.decode(metadata, type=Stamp)
        except msgspec.DecodeError:
            return Stamp()


@dataclass(slots=True)
class Progress:
    offsets: Offsets = field(default_factory=dict)
    """The commits that count."""
    stamps: dict[Partition, Stamp] = field(default_factory=dict)
    void: dict[Partition, str] = field(default_factory=dict)
    """Why the other commits do not. These partitions are read from their start."""


def read_progress(cluster: Cluster, group: str, partitions: Collection[Partition]) -> Progress:
    commits = cluster.committed(group, partitions)  # Before the ends, which a running worker would pass.
    ids = cluster.topic_ids({each.topic for each in commits})
    led = [each for topic in ids for each, has_leader in cluster.partitions(topic).items() if has_leader]
    ends = cluster.offsets([each for each in led if each in commits], LATEST)
    progress = Progress()
    for partition, (offset, metadata) in commits.items():
        stamp = Stamp.decode(metadata)
        if was_recreated(partition.topic, stamp.topic_id, ids):
            cause = "belongs to an earlier topic of that name"
        elif offset > ends.get(partition, offset):
            cause = f"is past its end, {ends[partition]:,}"
        else:
            progress.offsets[partition], progress.stamps[partition] = offset, stamp
            continue
        progress.void[partition] = (
            f"{partition} is read from its start: the committed offset {offset:,} {cause}"
        )
    return progress


def was_recreated(topic: str, earlier_id: str, ids: Mapping[str, str]) -> bool:
    """False where either id is unknown."""
    return bool(earlier_id) and ids.get(topic, "") not in ("", earlier_id)

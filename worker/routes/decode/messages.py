"""A batch once it has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Raw

from tingfeng.worker.records import Batch
from tingfeng.worker.routes.decode.bad_records import BadRecord


@dataclass
class Messages:
    """The readable records of a batch, in columns that line up with `batch`."""

    batch: Batch
    """Without the bad records. Tombstones keep their places, with an empty text."""
    texts: list[str]
    ids: Sequence[Raw]
    inputs: Sequence[object]
    """What a result repeats as its `input`."""
    fields: dict[str, Sequence[Raw]]
    """By dotted path: the speaker and the fields to keep."""
    transcripts: list[int]
    """Rows whose text came as a list of turns."""
    tombstones: list[int]
    bad: dict[int, BadRecord]
    """By row of the batch as it came."""

    @cached_property
    def sources(self) -> list[str]:
        batch = self.batch
        prefixes = {partition: f"{batch.topic}/{partition}/" for partition in set(batch.partitions)}
        return [f"{prefixes[p]}{offset}" for p, offset in zip(batch.partitions, batch.offsets, strict=True)]

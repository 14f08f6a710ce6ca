"""What passes between the Kafka clients, the delivery loop and the routes: records, in columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Headers = Sequence[tuple[str, bytes | None]]
Record = tuple[bytes | None, bytes | None, Headers | None]
"""Key, value and headers."""


@dataclass(slots=True)
class Batch:
    """Records read from one topic, in offset order within each partition. A null value is a tombstone."""

    topic: str
    partitions: Sequence[int]
    offsets: Sequence[int]
    timestamps: Sequence[int]
    """Milliseconds since the epoch."""
    keys: Sequence[bytes | None]
    values: Sequence[bytes | None]
    headers: Sequence[Headers | None]
    topic_id: str = ""
    """Tells this topic from an earlier one of the same name. Empty if unknown."""

    def take(self, rows: Sequence[int]) -> "Batch":
        def pick(column: Sequence[Any]) -> list[Any]:
            return [column[row] for row in rows]

        places = pick(self.partitions), pick(self.offsets), pick(self.timestamps)
        return Batch(
            self.topic, *places, pick(self.keys), pick(self.values), pick(self.headers), self.topic_id
        )


@dataclass(slots=True)
class Outgoing:
    """Records to publish to one topic, in order."""

    topic: str
    keys: Sequence[bytes | None]
    values: Sequence[bytes | None]
    headers: Sequence[Headers | None]
    stand_in: Callable[[int], Record]
    """For a row that is too large to publish: a small record that accounts for it and says so."""


@dataclass(slots=True)
class Processed:
    """All that one route makes of one batch."""

    outgoing: list[Outgoing]
    dead_rows: Sequence[int]
    """The rows of the batch that became dead letters, in order."""
    acknowledged: Callable[[], None]
    """Call once the broker has acknowledged all of `outgoing`, and never otherwise."""

"""Dead letters: the record as it came, with headers that say where it is from and what is wrong."""

from typing import Self

import msgspec

from tingfeng.worker.records import Batch, Headers, Outgoing, Record
from tingfeng.worker.routes.decode.bad_records import BadRecord
from tingfeng.worker.routes.privacy.redaction import Redactor
from tingfeng.worker.routes.publish.stand_ins import TOO_LARGE, small_headers, small_key

HEADER_PREFIX = "tingfeng.error."
REDACTED = "redacted"


class DeadLetter(msgspec.Struct, frozen=True, gc=False):
    """Each field travels as the header `tingfeng.error.<field>`."""

    reason: str
    message: str
    route: str
    topic: str
    partition: int
    offset: int
    timestamp: int = -1
    omitted: str | None = None
    """Why the value is empty, `too_large` or `redacted`. The record is then only in its source topic."""
    topic_id: str | None = None

    @classmethod
    def from_headers(cls, headers: Headers | None) -> Self | None:
        """None if the headers are not a dead letter's."""
        fields = {
            name.removeprefix(HEADER_PREFIX): value.decode(errors="replace")
            for name, value in headers or ()
            if name.startswith(HEADER_PREFIX) and value is not None
        }
        try:
            return msgspec.convert(fields, cls, strict=False)
        except msgspec.ValidationError:
            return None

    @property
    def source(self) -> str:
        return f"{self.topic}/{self.partition}/{self.offset}"

    def added_to(self, headers: Headers | None) -> Headers:
        fields = msgspec.structs.asdict(self).items()
        own = [(HEADER_PREFIX + name, str(value).encode()) for name, value in fields if value is not None]
        return [*original_headers(headers), *own]


def original_headers(headers: Headers | None) -> Headers:
    """A dead letter's headers without those that made it one."""
    return [header for header in headers or () if not header[0].startswith(HEADER_PREFIX)]


def dead_letters(
    batch: Batch, bad: dict[int, BadRecord], route: str, topic: str, redactor: Redactor | None
) -> Outgoing:
    rows = sorted(bad)
    omitted = REDACTED if redactor else None
    letters = [
        DeadLetter(
            *bad[row],
            route,
            batch.topic,
            batch.partitions[row],
            batch.offsets[row],
            batch.timestamps[row],
            omitted,
            batch.topic_id or None,
        )
        for row in rows
    ]
    keys = [batch.keys[row] for row in rows]
    values = [batch.values[row] for row in rows]
    headers = [batch.headers[row] for row in rows]
    if redactor:
        keys = redactor.keys(keys)
        headers = redactor.headers(headers)
        values = [b""] * len(rows)  # Not null, which would read as a tombstone.

    def stand_in(row: int) -> Record:
        letter = msgspec.structs.replace(letters[row], omitted=omitted or TOO_LARGE)
        return small_key(keys[row]), b"", letter.added_to(small_headers(headers[row]))

    return Outgoing(topic, keys, values, list(map(DeadLetter.added_to, letters, headers)), stand_in)

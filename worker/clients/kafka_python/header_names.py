"""Lets kafka-python read past a header name that is not UTF-8, which it takes for a corrupt partition."""

from typing import Any

from kafka.record import memory_records
from kafka.record.default_records import DefaultRecordBatch

UNREADABLE = "\0not UTF-8"


class _ForgivingBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _ForgivingBytes(found) if isinstance(index, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        try:
            return super().decode(encoding, errors)
        except UnicodeDecodeError:
            return UNREADABLE


class _ForgivingBatch(DefaultRecordBatch):  # type: ignore[misc]
    _buffer: bytearray

    def _read_msg(self) -> Any:
        try:
            return super()._read_msg()
        except UnicodeDecodeError:
            self._buffer = _ForgivingBytes(self._buffer)
            return super()._read_msg()


def read_unreadable_names() -> None:
    """From now on, the library gives `UNREADABLE` for such a name."""
    memory_records.DefaultRecordBatch = _ForgivingBatch

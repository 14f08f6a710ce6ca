"""From JSON records to their texts and fields, or to the reason why they have none."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Raw

from tingfeng.columnar import attempt
from tingfeng.decoding.fields import ABSENT, Columns, Complaints, Fields, fields_at, or_null
from tingfeng.decoding.json_repair import is_too_deep, repair, repair_utf8
from tingfeng.models.text.turns import render_turns

FaultKind = Literal[
    "invalid_json", "not_an_object", "missing_text", "wrong_text_type", "wrong_encoding", "too_deep"
]


class Fault(NamedTuple):
    kind: FaultKind
    detail: str = ""
    """The decoder's words, which never quote the record."""


class Decoded(NamedTuple):
    """Each column has a place for every record. That of a record with a fault holds nothing of use."""

    values: list[bytes]
    """Repaired, where they needed it."""
    texts: list[str]
    transcripts: list[int]
    """Rows whose text came as a list of turns."""
    fields: dict[str, list[Raw]]
    """By path; null where absent."""
    faults: dict[int, Fault]


class JsonRecords:
    """Reads whole columns, and returns to single rows only where that failed."""

    def __init__(self, text_path: str, paths: Sequence[str] = ()) -> None:
        self._text_path = text_path
        self._fields = Fields(paths, text_path)

    def read(self, given: Sequence[bytes], suspects: Iterable[int] | None = None) -> Decoded:
        """`suspects` are the only rows that may be too deep or not UTF-8, if the caller has a quick test."""
        values = list(given)
        faults = _screen(values, suspects)
        columns, complaints = _read_repairing(self._fields, values)
        texts, transcripts = columns.pop(self._text_path), []
        if set(map(type, texts)) != {str}:
            for row in [row for row, text in enumerate(texts) if type(text) is not str]:
                if texts[row] is ABSENT:
                    faults.setdefault(row, _diagnose(values[row], complaints.get(row)))
                elif texts[row]:
                    transcripts.append(row)
                texts[row] = render_turns(msgspec.to_builtins(texts[row] or []))
        fields = {path: or_null(column) for path, column in columns.items()}
        return Decoded(values, texts, transcripts, fields, faults)


def field(values: Sequence[bytes | Raw], path: str) -> list[Raw]:
    """One field of records that have been read; null where absent."""
    return or_null(fields_at((path,)).read(values)[0][path])


def has_field(values: Sequence[bytes], path: str) -> bool:
    columns, _ = _read_repairing(fields_at((path,)), list(values))
    return any(columns[path])


def keys(values: Sequence[bytes]) -> list[str]:
    """The keys that any of the records has, in the order of their first use."""
    values = list(values)
    _screen(values, None)
    decode = msgspec.json.Decoder(dict[str, Raw]).decode
    no_keys: dict[str, Raw] = {}
    records, complaints = attempt(decode, values, otherwise=no_keys)
    repaired, _ = attempt(decode, [repair(values[row]) for row in complaints], otherwise=no_keys)
    return list({key: None for record in records + repaired for key in record})


def _screen(values: list[bytes], suspects: Iterable[int] | None) -> dict[int, Fault]:
    """Check UTF-8 and depth, which the decoder ignores in the fields it skips although they are published."""
    faults = {}
    for row in range(len(values)) if suspects is None else suspects:
        try:
            values[row].decode()
        except UnicodeError:
            try:
                values[row] = repair_utf8(values[row])
            except UnicodeError:
                values[row], faults[row] = b"{}", Fault("wrong_encoding")
        if is_too_deep(values[row]):
            values[row], faults[row] = b"{}", Fault("too_deep")
    return faults


def _read_repairing(fields: Fields, values: list[bytes]) -> tuple[Columns, Complaints]:
    """Each value that the decoder refuses is repaired in place, and read once more."""
    columns, complaints = fields.read(values)
    if refused := list(complaints):
        for row in refused:
            values[row] = repair(values[row])
        second_columns, second_complaints = fields.read([values[row] for row in refused])
        for path, column in columns.items():
            for row, value in zip(refused, second_columns[path], strict=True):
                column[row] = value
        complaints = {refused[place]: complaint for place, complaint in second_complaints.items()}
    return columns, complaints


def _diagnose(value: bytes, complaint: str | None) -> Fault:
    if complaint is None:
        return Fault("missing_text")
    try:
        msgspec.json.decode(value, type=Raw)
    except msgspec.DecodeError as error:
        return Fault("invalid_json", str(error))
    return Fault("wrong_text_type", complaint) if value.lstrip().startswith(b"{") else Fault("not_an_object")

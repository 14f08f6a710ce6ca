"""Reading a few fields, named by dotted paths, from a column of JSON objects.

A step of a path is a key, or an index into a list, from 0. A string on the way is read as JSON. A key may
itself hold dots: `a.b` is the `b` in `a` where there is one, and otherwise the key `a.b`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Raw

from tingfeng.columnar import attempt
from tingfeng.decoding.json_repair import is_too_deep, repair
from tingfeng.errors import TingfengError

NULL = Raw(b"null")
ABSENT = Raw(b"")
"""In place of a field that the record lacks. It is false, as no JSON value is."""
UNREACHABLE_KEY = re.compile(r'["\\\x00-\x1f]')
"""msgspec cannot look for a key with one of these."""

Columns = dict[str, list[Any]]
Complaints = dict[int, str]
"""The decoder's, by row."""


class Turn(msgspec.Struct, gc=False):
    text: str | None
    speaker: str | int | None = None


Text = str | list[Turn] | None


class Fields:
    """The field at `text_path` is decoded as `Text`, and the others stay raw. No path may overlap it."""

    def __init__(self, paths: Sequence[str], text_path: str | None = None) -> None:
        self._paths, self._text_path = {*paths, *filter(None, [text_path])}, text_path
        if unreachable := sorted(filter(UNREACHABLE_KEY.search, self._paths)):
            raise TingfengError(
                f"The path {unreachable[0]!r} has a quote, a backslash or a control character. Write it "
                "with none, as in post.text; a key with dots in it needs no quoting."
            )
        # Every beginning of a path may be a key. The shortest come first, and so win.
        keys = sorted({key for path in self._paths for key in accumulate(path.split("."), "{}.{}".format)})
        attributes = {key: f"field{number}" for number, key in enumerate(keys)}
        specs = [(name, Text if key == text_path else Raw, ABSENT) for key, name in attributes.items()]
        names = {name: key for key, name in attributes.items()}
        record: Any = msgspec.defstruct("Record", specs, rename=names, gc=False)

        self._nothing = record()
        self._decode_object = msgspec.json.Decoder(record).decode
        self._decode_any = msgspec.json.Decoder(record | list[Raw] | str | float | bool | None).decode
        self._getters = {key: attrgetter(name) for key, name in attributes.items()}
        self._indexes = {key: int(key) for key in keys if key.isascii() and key.isdecimal()}

    def read(self, values: Sequence[bytes | Raw]) -> tuple[Columns, Complaints]:
        """A column for each path. A row that is refused has a complaint, and its text is `ABSENT`."""
        return self._columns(*attempt(self._decode_object, values, otherwise=self._nothing))

    def _read_inner(self, values: list[Raw]) -> tuple[Columns, Complaints]:
        records, complaints = attempt(self._decode_any, or_null(values), otherwise=self._nothing)
        if set(map(type, records)) != {type(self._nothing)}:
            records, further = attempt(self._as_record, records, otherwise=self._nothing)
            complaints |= further
        return self._columns(records, complaints)

    def _as_record(self, value: Any) -> Any:
        if isinstance(value, str):
            value = self._decode_string(value.encode())
        if isinstance(value, list):
            items = {key: value[index] for key, index in self._indexes.items() if index < len(value)}
            return self._decode_object(msgspec.json.encode(items))
        return value if type(value) is type(self._nothing) else self._nothing

    def _decode_string(self, content: bytes) -> Any:
        if not is_too_deep(content):
            for prepare in (bytes, repair):
                try:
                    return self._decode_any(prepare(content))
                except msgspec.ValidationError:
                    raise
                except msgspec.DecodeError:
                    continue
        return None

    def _columns(self, records: list[Any], complaints: Complaints) -> tuple[Columns, Complaints]:
        columns: Columns = {}
        for key, get in self._getters.items():
            values = list(map(get, records))
            found = {key: values} if key in self._paths else {}
            rests = tuple(sorted(filter(None, (_after(key, path) for path in self._paths))))
            if rests and any(values):
                text_rest = _after(key, self._text_path)
                inner, inner_complaints = fields_at(rests, text_rest)._read_inner(values)
                found |= {f"{key}.{rest}": column for rest, column in inner.items()}
                complaints = inner_complaints | complaints if text_rest else complaints
            for path, column in found.items():
                columns[path] = _first_present(columns[path], column) if path in columns else column
        return columns, complaints


@lru_cache(1024)
def fields_at(paths: tuple[str, ...], text_path: str | None = None) -> Fields:
    return Fields(paths, text_path)


def or_null(column: list[Raw]) -> list[Raw]:
    return column if all(column) else [value or NULL for value in column]


def _after(key: str, path: str | None) -> str | None:
    """The rest of a path that begins with this key."""
    return path[len(key) + 1 :] if path and path.startswith(f"{key}.") else None


def _first_present(first: list[Any], second: list[Any]) -> list[Any]:
    if second.count(ABSENT) == len(second):
        return first
    return [other if value is ABSENT else value for value, other in zip(first, second, strict=True)]

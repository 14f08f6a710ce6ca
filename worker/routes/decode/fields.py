"""Reading a few fields, named by dotted paths, from a column of JSON objects."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Raw

from tingfeng.worker.routes.columns import attempt

NULL = Raw(b"null")


class Turn(msgspec.Struct, gc=False):
    text: str | None
    speaker: str | int | None = None


Text = str | list[Turn] | None


class Fields:
    """The field at `text_path` is required and decoded. The others stay raw, and are null if absent."""

    def __init__(self, paths: Sequence[str], text_path: str | None = None) -> None:
        text_name, text_is_nested, text_rest = (text_path or "").partition(".")
        inner_paths: dict[str, list[str]] = {}
        for path in [*paths, *filter(None, [text_path])]:
            name, is_nested, rest = path.partition(".")
            inner_paths.setdefault(name, []).extend([rest] if is_nested else [])

        # A field's name need not be an identifier, so attributes are numbered.
        attributes = {name: f"field{number}" for number, name in enumerate(inner_paths)}
        specs = [
            (attribute, Raw if text_is_nested else Text) if name == text_name else (attribute, Raw, NULL)
            for name, attribute in attributes.items()
        ]
        names = {attribute: name for name, attribute in attributes.items()}
        record = msgspec.defstruct("Record", specs, rename=names, kw_only=True, gc=False)

        self._decode = msgspec.json.Decoder(record).decode
        self._unread = record(**dict.fromkeys(names, NULL))
        self._getters = {name: attrgetter(attribute) for name, attribute in attributes.items()}
        self._text_name = text_name
        self._inner = {
            name: Fields(inner, text_rest if name == text_name else None)
            for name, inner in inner_paths.items()
            if inner
        }

    def read(self, values: Sequence[bytes | Raw]) -> tuple[dict[str, list[Any]], dict[int, str]]:
        """A column for each path, and the decoder's complaint for each row whose text could not be read."""
        records, errors = attempt(self._decode, values, otherwise=self._unread)
        columns = {name: list(map(get, records)) for name, get in self._getters.items()}
        for name, fields in self._inner.items():
            inner_columns, inner_errors = fields.read(columns[name])
            columns |= {f"{name}.{path}": column for path, column in inner_columns.items()}
            if name == self._text_name:
                errors = inner_errors | errors
        return columns, errors

"""Finding the records in JSON Lines, and in JSON documents that are a list of records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import msgspec
from msgspec import Raw

from tingfeng.decoding.json_records import has_field, keys
from tingfeng.decoding.json_repair import repair
from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.rows import PlacedJson, Skipped
from tingfeng.files.text_input import MAX_RECORD_CHARS, TOO_LONG, TextInput

_WRAPPERS = ("data", "rows", "records", "items", "results", "examples")
_MAY_WRAP = re.compile(rf'"(?:{"|".join(_WRAPPERS)})"\s*:\s*\['.encode())
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
_OPEN_NUMBER = re.compile(r"[\d.eE+-]+\Z")
# It only finds where a value ends, so it takes whatever can be repaired, and numbers of any size.
_delimit = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).raw_decode
# A record's damaged bytes come through as they are, so that it alone is refused.
_KEEP_BYTES = "surrogateescape"


class _Value(NamedTuple):
    content: bytes
    is_listed: bool


def json_lines(text: TextInput, skipped: Skipped) -> PlacedJson:
    for number, line in enumerate(text.lines(_KEEP_BYTES), 1):
        if line and not line.isspace():
            yield number, line.encode(errors=_KEEP_BYTES)
        else:
            skipped.add("blank", number)


def json_document(text: TextInput, layout: Layout, skipped: Skipped) -> PlacedJson:
    """The items of a list, of `{"data": [...]}`, or objects one after another, as jq prints them."""
    numbers = count(1)
    for value in _values(text):
        wrapped = None if value.is_listed else _wrapped_items(value.content, layout, text.name)
        if wrapped == []:
            skipped.add("an empty list", next(numbers))
        for item in [value.content] if wrapped is None else wrapped:
            is_bare_text = item.startswith(b'"') and (value.is_listed or wrapped)
            yield next(numbers), b'{"text":%b}' % item if is_bare_text else item


def _values(source: TextInput) -> Iterator[_Value]:
    """Each value inside the outer brackets, if any. Only a piece of the file is in memory."""
    text, line, list_is_open = "", 1, False
    fault: ValueError | RecursionError | None = None
    for piece in chain(source.pieces(_KEEP_BYTES), " "):
        text, position, fault = text + piece, 0, None
        while (position := _BETWEEN_RECORDS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            if text[position] == ("]" if list_is_open else "["):
                list_is_open, position = not list_is_open, position + 1
                continue
            if _OPEN_NUMBER.match(text, position):
                break
            try:
                _, end = _delimit(text, position)
            except (ValueError, RecursionError) as error:
                fault = error  # The rest of the record may be in the next piece.
                break
            yield _Value(text[position:end].encode(errors=_KEEP_BYTES), list_is_open)
            position = end
        source.pauses += 1
        fault_line = line + getattr(fault, "lineno", 1) - 1
        text, line = text[position:], line + text.count("\n", 0, position)
        if len(text) > MAX_RECORD_CHARS:
            raise TingfengError(
                f"{source.name}, line {line:,} begins a record that is not JSON or {TOO_LONG}."
            )
    if fault:
        cause = getattr(fault, "msg", "nested too deeply")
        raise TingfengError(f"{source.name}, line {fault_line:,} is not valid JSON ({cause}). Mend it.")
    if list_is_open:
        raise TingfengError(f"{source.name} ends before its list does. It was cut short: export it again.")


def _wrapped_items(value: bytes, layout: Layout, file: str) -> list[bytes] | None:
    """The list of records that an object wraps, or `None` if the object is a record itself."""
    if not (lists := _wrapper_lists(value)) or (
        layout.text_column and has_field([value], layout.text_column)
    ):
        return None
    filled = {name: items for name, items in lists.items() if items}
    # A service's reply has `"message": "ok"` beside its rows, so a weak name gives way to rows with a text.
    if own_names := layout.text_candidates(keys([value])):
        filled = {name: items for name, items in filled.items() if layout.text_candidates(keys(items))}
        if not filled or layout.is_first_choice(own_names[0]):
            return None
    if len(filled) > 1:
        raise TingfengError(
            f"{file} has rows under several keys: {', '.join(map(repr, filled))}. Save each list as a file."
        )
    return next(iter(filled.values()), [])


def _wrapper_lists(value: bytes) -> dict[str, list[bytes]]:
    if not _MAY_WRAP.search(value):
        return {}
    try:
        members = msgspec.json.decode(repair(value), type=dict[str, Raw])
        lists = {name: members[name] for name in _WRAPPERS if bytes(members.get(name, b""))[:1] == b"["}
        return {name: [*map(bytes, msgspec.json.decode(raw, type=list[Raw]))] for name, raw in lists.items()}
    except (ValueError, RecursionError):
        return {}  # It is then reported as the bad record that it is.

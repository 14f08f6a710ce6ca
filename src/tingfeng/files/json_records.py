"""JSON Lines, and JSON documents that are a list of records."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from tingfeng.errors import TingfengError
from tingfeng.files.rows import Rows, Skipped
from tingfeng.files.source import MAX_RECORD_CHARS, TOO_LONG, Source

MAX_DEPTH = 200

_WRAPPERS = ("data", "rows", "records", "items", "results", "examples")
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_ESCAPED_HALF = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
# Unlike msgspec, this takes the NaN that Python programs write, and the half emoji that ends a cut post.
_lenient = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def json_lines(source: Source, skipped: Skipped) -> Rows:
    decode = msgspec.json.Decoder().decode
    for number, line in enumerate(source.lines(), 1):
        try:
            value = decode(line)
        except (msgspec.DecodeError, RecursionError):
            if not line.strip():
                skipped.add("blank", number)
                continue
            try:
                value = _mended(_lenient.decode(line.rstrip(", ")))
            except (ValueError, RecursionError):
                skipped.add_unreadable("not valid JSON", number)
                continue
        if record := _as_record(value, len(line), number, skipped):
            yield number, record


def json_document(source: Source, skipped: Skipped) -> Rows:
    """The items of a list, of `{"data": [...]}`, or objects one after another, as jq prints them."""
    items = ((item, size) for value, size in _values(source) for item in _unwrapped(value))
    for number, (item, size) in enumerate(items, 1):
        if record := _as_record(item, size, number, skipped):
            yield number, record


def _values(source: Source) -> Iterator[tuple[Any, int]]:
    """Each value inside the outer brackets, if any, and its length. Only a piece of the file is in memory."""
    text, line, list_is_open = "", 1, False
    fault: ValueError | RecursionError | None = None
    for piece in source.pieces():
        text, position, fault = text + piece, 0, None
        while (position := _BETWEEN_RECORDS.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            if text[position] == ("]" if list_is_open else "["):
                list_is_open, position = not list_is_open, position + 1
                continue
            try:
                value, end = _lenient.raw_decode(text, position)
            except (ValueError, RecursionError) as error:
                fault = error  # The rest of the record may be in the next piece.
                break
            yield _mended(value) if _ESCAPED_HALF.search(text, position, end) else value, end - position
            position = end
        source.pauses += 1
        fault_line = line + getattr(fault, "lineno", 1) - 1
        text, line = text[position:], line + text.count("\n", 0, position)
        if len(text) > MAX_RECORD_CHARS:
            raise TingfengError(
                f"{source.name}, line {line:,} begins a record that is not JSON or {TOO_LONG}."
            )
    if fault:
        cause = getattr(fault, "msg", "nested too deeply, or a number is too long")
        raise TingfengError(f"{source.name}, line {fault_line:,} is not valid JSON ({cause}). Mend it.")
    if list_is_open:
        raise TingfengError(f"{source.name} ends before its list does. It was cut short: export it again.")


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict) and "text" not in value:
        for name in _WRAPPERS:
            if isinstance(items := value.get(name), list):
                return items
    return [value]


def _as_record(value: Any, size: int, number: int, skipped: Skipped) -> dict[str, Any] | None:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        skipped.add_unreadable("not a JSON object", number)
    elif not value:
        skipped.add("blank", number)
    elif size > 2 * MAX_DEPTH and _is_too_deep(value):
        skipped.add_unreadable(f"nested more than {MAX_DEPTH} deep", number)
    else:
        return value
    return None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True


def _mended(value: Any) -> Any:
    """Half a surrogate pair cannot be written as UTF-8, so it becomes U+FFFD."""
    return _lenient.decode(_HALF_A_PAIR.sub("\ufffd", json.dumps(value, ensure_ascii=False)))

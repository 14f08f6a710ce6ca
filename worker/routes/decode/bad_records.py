"""Why a record cannot be read. The explanations never quote the record."""

import re
from typing import Literal, NamedTuple, get_args

import msgspec
import numpy as np

MAX_RECORD_BYTES = 4 * 2**20
MAX_JSON_DEPTH = 200

Reason = Literal[
    "invalid_json",
    "not_an_object",
    "missing_text",
    "wrong_text_type",
    "wrong_encoding",
    "binary_format",
    "too_large",
    "too_deep",
]
REASONS: tuple[Reason, ...] = get_args(Reason)


class BadRecord(NamedTuple):
    reason: Reason
    message: str


TOO_LARGE = BadRecord("too_large", f"The record is larger than {MAX_RECORD_BYTES:,} bytes. Split its text.")
TOO_DEEP = BadRecord("too_deep", f"The JSON is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it.")
BINARY = BadRecord(
    "binary_format",
    "The record is binary, such as Avro or Protobuf framed for a schema registry. Send JSON or plain text.",
)
NOT_AN_OBJECT = BadRecord(
    "not_an_object", 'The record is JSON but not an object. Send an object, or set format = "text".'
)

_BINARY_STARTS = (b"\x00", b"Obj\x01", b"\xc3\x01")  # Schema registry, Avro container, Avro single object.
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_STEPS = np.zeros(256, np.int8)
_DEPTH_STEPS[list(b"[{")], _DEPTH_STEPS[list(b"]}")] = 1, -1


def undecodable(value: bytes, encoding: str) -> BadRecord:
    if value.startswith(_BINARY_STARTS):
        return BINARY
    advice = 'Set the route\'s `encoding` to what the producer uses, such as "gbk" or "utf-8".'
    return BadRecord("wrong_encoding", f"The record is not valid {encoding}. {advice}")


def unreadable(value: bytes, complaint: str, text_field: str) -> BadRecord:
    """Explain the JSON decoder's `complaint` about a value that is valid UTF-8."""
    if value.startswith(_BINARY_STARTS):
        return BINARY
    try:
        msgspec.json.decode(value, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        return BadRecord("invalid_json", f'{error}. Send a JSON object, or set format = "text".')
    if not value.lstrip().startswith(b"{"):
        return NOT_AN_OBJECT
    if "at `$" not in complaint:  # The decoder locates a field that is there but wrong.
        return BadRecord("missing_text", f"The record has no field {text_field!r}. Check `text_field`.")
    wanted = 'a string, null or a list of {"speaker", "text"}'
    return BadRecord("wrong_text_type", f"The field {text_field!r} must be {wanted}. {complaint}.")


def is_too_deep(value: bytes) -> bool:
    outside_strings = np.frombuffer(_STRING.sub(b"", value), np.uint8)
    return bool(_DEPTH_STEPS[outside_strings].cumsum(dtype=np.int32).max(initial=0) > MAX_JSON_DEPTH)

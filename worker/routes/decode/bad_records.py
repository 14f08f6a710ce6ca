"""Why a record cannot be read. The explanations never quote the record."""

from typing import Literal, NamedTuple, get_args

from tingfeng.decoding.json_records import Fault, FaultKind
from tingfeng.decoding.json_repair import MAX_DEPTH

MAX_RECORD_BYTES = 4 * 2**20

Reason = Literal[FaultKind, "binary_format", "too_large"]
REASONS: tuple[Reason, ...] = get_args(Reason)


class BadRecord(NamedTuple):
    reason: Reason
    message: str


TOO_LARGE = BadRecord("too_large", f"The record is larger than {MAX_RECORD_BYTES:,} bytes. Split its text.")
BINARY = BadRecord(
    "binary_format",
    "The record is binary, such as Avro or Protobuf framed for a schema registry. Send JSON or plain text.",
)

_BINARY_STARTS = (b"\x00", b"Obj\x01", b"\xc3\x01")  # Schema registry, Avro container, Avro single object.


def undecodable(value: bytes, encoding: str) -> BadRecord:
    if value.startswith(_BINARY_STARTS):
        return BINARY
    advice = 'Set the route\'s `encoding` to what the producer uses, such as "gbk" or "utf-8".'
    return BadRecord("wrong_encoding", f"The record is not valid {encoding}. {advice}")


def explain(fault: Fault, value: bytes, text_field: str) -> BadRecord:
    if fault.kind == "wrong_encoding" or value.startswith(_BINARY_STARTS):
        return undecodable(value, "utf-8")
    wanted = 'a string, null or a list of {"speaker", "text"}'
    messages = {
        "invalid_json": f'{fault.detail}. Send a JSON object, or set format = "text".',
        "not_an_object": 'The record is JSON but not an object. Send an object, or set format = "text".',
        "missing_text": f"The record has no field {text_field!r}. Check `text_field`.",
        "wrong_text_type": f"The field {text_field!r} must be {wanted}. {fault.detail}.",
        "too_deep": f"The JSON is nested more than {MAX_DEPTH} levels deep. Flatten it.",
    }
    return BadRecord(fault.kind, messages[fault.kind])

"""What the JSON decoder refuses that can be repaired, and how deep a record may be."""

import codecs
import json
import re
from itertools import accumulate
from typing import Any

import msgspec

MAX_DEPTH = 200

_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_CONSTANT = re.compile(_STRING + rb"|NaN|-?Infinity", re.DOTALL)
_ALL_BUT_BRACKETS = re.compile(_STRING + rb'|[^][{}"]++', re.DOTALL)
_DEPTH_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_IN_A_STRING = re.compile(
    rb"""(?P<sound>  \\[^u] | \\u(?i:d[89ab][0-9a-f]{2}) \\u(?i:d[c-f][0-9a-f]{2}) )
       | (?P<half>   \\u(?i:d[89a-f][0-9a-f]{2}) )
       | (?P<control> [\x00-\x1f] )""",
    re.VERBOSE,
)


def repair(value: bytes) -> bytes:
    """The JSON that was meant, where that is plain. Valid JSON keeps its meaning.

    A BOM and a comma after the record go. The NaN that Python programs write becomes null. A line break or
    tab in a string is escaped. Half a surrogate pair, which a post cut short often ends in, becomes U+FFFD.
    """
    bare = value.removeprefix(codecs.BOM_UTF8).rstrip(b" \t\r\n").removesuffix(b",")
    return _STRING_OR_CONSTANT.sub(_repair_token, bare)


def _repair_token(token: re.Match[bytes]) -> bytes:
    return _IN_A_STRING.sub(_repair_character, token[0]) if token[0].startswith(b'"') else b"null"


def _repair_character(found: re.Match[bytes]) -> bytes:
    return found["sound"] or (rb"\ufffd" if found["half"] else rb"\u%04x" % ord(found["control"]))


def repair_utf8(value: bytes) -> bytes:
    """Join the surrogates that some producers write as UTF-8. Raises `UnicodeError` on any other fault."""
    text = value.decode(errors="surrogatepass")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def is_too_deep(value: bytes) -> bool:
    if value.count(b"[") + value.count(b"{") <= MAX_DEPTH:
        return False
    steps = map(_DEPTH_STEPS.__getitem__, _ALL_BUT_BRACKETS.sub(b"", value))
    return max(accumulate(steps), default=0) > MAX_DEPTH


def to_python(value: msgspec.Raw) -> Any:
    """A value that has been read once, decoded whole."""
    try:
        return msgspec.json.decode(value)
    except msgspec.DecodeError:
        # Passing over a field, the decoder takes a number of any size. Such numbers stay as they are written.
        return json.loads(repair(bytes(value)), parse_int=str, parse_float=str)

"""What the JSON decoder lets through that it should not, and what it refuses that can be mended."""

import codecs
import re

import numpy as np

from tingfeng.models.arrays import Bytes, Flags, Rows
from tingfeng.models.kernel import kernel
from tingfeng.worker.routes.decode import bad_records
from tingfeng.worker.routes.decode.bad_records import MAX_JSON_DEPTH, BadRecord

_ESCAPES = re.compile(rb"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.I)
_PADDING = b"   "  # Longer than the rest of any character, so no value's bytes can complete another's.


def screen(values: list[bytes], sizes: Rows) -> dict[int, BadRecord]:
    """Check UTF-8 and depth, which the decoder ignores in fields it skips although they are published.

    Surrogates written as UTF-8, as some producers leave them, are mended in place.
    """
    data = np.frombuffer(_PADDING.join([b"", *values, b""]), np.uint8)
    ends = (sizes + len(_PADDING)).cumsum()
    malformed, opening = _mark(data)

    bad = {}
    for row in set(ends.searchsorted(malformed.nonzero()[0], "right").tolist()):
        try:
            text = values[row].decode(errors="surrogatepass")
        except UnicodeDecodeError:
            bad[row] = bad_records.undecodable(values[row], "utf-8")
        else:
            values[row] = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()

    # Depth is measured only where there are enough opening brackets to pass the limit.
    if sizes.max(initial=0) > MAX_JSON_DEPTH:
        brackets = np.bincount(ends.searchsorted(opening.nonzero()[0], "right"))
        for row in (brackets > MAX_JSON_DEPTH).nonzero()[0].tolist():
            if bad_records.is_too_deep(values[row]):
                bad.setdefault(row, bad_records.TOO_DEEP)
    return bad


def mend(value: bytes) -> bytes:
    """Drop a BOM, and replace half a surrogate pair, which a post cut short often ends in."""
    return _ESCAPES.sub(lambda found: found[1] or rb"\ufffd", value.removeprefix(codecs.BOM_UTF8))


@kernel
def _mark(data: Bytes) -> tuple[Flags, Flags]:
    """For each byte after the third: whether it breaks UTF-8, and whether it is `[` or `{`.

    The rules are those of Unicode's table of well-formed sequences. With no branch the loop is vectorised,
    and much faster than decoding.
    """
    malformed, opening = np.empty(len(data) - 3, np.bool_), np.empty(len(data) - 3, np.bool_)
    for place in range(len(data) - 3):
        before, byte = data[place + 2], data[place + 3]
        must_continue = (before >= 0xC0) | (data[place + 1] >= 0xE0) | (data[place] >= 0xF0)
        overlong = (byte & 0xFE == 0xC0) | (before == 0xE0) & (byte < 0xA0) | (before == 0xF0) & (byte < 0x90)
        surrogate = (before == 0xED) & (byte > 0x9F)
        too_high = (byte > 0xF4) | (before == 0xF4) & (byte > 0x8F)
        malformed[place] = (must_continue != (byte & 0xC0 == 0x80)) | overlong | surrogate | too_high
        opening[place] = byte | 0x20 == 0x7B
    return malformed, opening

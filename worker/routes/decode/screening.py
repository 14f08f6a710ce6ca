"""Finding, in one compiled pass, the few records of a batch that may be too deep or not UTF-8."""

import numpy as np

from tingfeng.decoding.json_repair import MAX_DEPTH
from tingfeng.models.arrays import Bytes, Flags, Rows
from tingfeng.models.kernel import kernel

_PADDING = b"   "  # Longer than the rest of any character, so no value's bytes can complete another's.


def suspect_rows(values: list[bytes], sizes: Rows) -> set[int]:
    data = np.frombuffer(_PADDING.join([b"", *values, b""]), np.uint8)
    ends = (sizes + len(_PADDING)).cumsum()
    malformed, opening = _mark(data)
    suspects = set(ends.searchsorted(malformed.nonzero()[0], "right").tolist())
    if sizes.max(initial=0) > MAX_DEPTH:
        brackets = np.bincount(ends.searchsorted(opening.nonzero()[0], "right"))
        suspects.update((brackets > MAX_DEPTH).nonzero()[0].tolist())
    return suspects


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

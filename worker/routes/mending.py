"""What the JSON decoder lets through that it should not, and what it refuses that can be mended."""

import codecs
import re

import numpy as np

from tingfeng.worker.routes import bad_records
from tingfeng.worker.routes.bad_records import MAX_JSON_DEPTH, BadRecord
from tingfeng.worker.routes.columns import attempt

_ESCAPES = re.compile(rb"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.I)


def screen(values: list[bytes]) -> dict[int, BadRecord]:
    """Check UTF-8 and depth, which the decoder ignores in fields it skips although they are published.

    Surrogates written as UTF-8, as some producers leave them, are mended in place.
    """
    bad = {}
    for row in attempt(bytes.decode, values, otherwise="")[1]:
        try:
            text = values[row].decode(errors="surrogatepass")
        except UnicodeDecodeError:
            bad[row] = bad_records.undecodable(values[row], "utf-8")
        else:
            values[row] = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()

    # Depth is measured only where there are enough opening brackets to pass the limit.
    opening = (np.frombuffer(b"".join(values), np.uint8) | 0x20) == ord("{")
    if np.count_nonzero(opening) > MAX_JSON_DEPTH:
        ends = np.fromiter(map(len, values), np.int64, len(values)).cumsum()
        counts = np.diff(opening.nonzero()[0].searchsorted(ends), prepend=0)
        for row in (counts > MAX_JSON_DEPTH).nonzero()[0].tolist():
            if bad_records.is_too_deep(values[row]):
                bad.setdefault(row, bad_records.TOO_DEEP)
    return bad


def mend(value: bytes) -> bytes:
    """Drop a BOM, and replace half a surrogate pair, which a post cut short often ends in."""
    return _ESCAPES.sub(lambda found: found[1] or rb"\ufffd", value.removeprefix(codecs.BOM_UTF8))

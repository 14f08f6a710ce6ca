"""A file or a pipe as text, a piece at a time."""

import codecs
import io
from collections.abc import Iterator

import chardet

from tingfeng.errors import TingfengError

MAX_RECORD_CHARS = 16_000_000
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARS:,} characters"

_PIECE_BYTES = 1 << 18
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")


class Source:
    """Reads its stream once, and never waits for more than the next piece. Every line end becomes `\\n`."""

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str | None) -> None:
        self.name = name
        self.first_bytes = stream.read1(_PIECE_BYTES)
        self.encoding = encoding or _detect(self.first_bytes)
        self.bytes_read = len(self.first_bytes)
        self.pauses = 0
        """Goes up just before the last of the text at hand is given out: the next read may block."""
        self._stream = stream
        try:
            # As much of the text as tells its format.
            self.head = self.first_bytes.decode(self.encoding, "ignore").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise TingfengError(f"There is no encoding {encoding!r}. Try utf-8, gb18030 or big5.") from None

    def all_bytes(self) -> bytes:
        return self.first_bytes + self._stream.read()

    def pieces(self) -> Iterator[str]:
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=True)
        data, line = self.first_bytes, 1
        while True:
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                line += data[: getattr(error, "start", 0)].count(b"\n")
                raise TingfengError(
                    f"{self.name}, line {line:,} is not {self.encoding} text. If the file is text and is not "
                    "damaged, name its encoding, such as --encoding gb18030, or save it again as UTF-8."
                ) from None
            # Files joined with `cat` have a byte-order mark at each joint.
            yield text.replace("\ufeff", "")
            if not data:
                return
            line += text.count("\n")
            data = self._stream.read1(_PIECE_BYTES)
            self.bytes_read += len(data)

    def lines(self) -> Iterator[str]:
        """Without their ends."""
        unfinished, count = "", 0
        for piece in self.pieces():
            *lines, unfinished = (unfinished + piece).split("\n")
            count += len(lines)
            if len(unfinished) > MAX_RECORD_CHARS:
                raise TingfengError(f"{self.name}, line {count + 1:,} {TOO_LONG}. Put each row on a line.")
            yield from lines[:-1]
            self.pauses += 1
            yield from lines[-1:]
        if unfinished:
            yield unfinished


def _detect(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return (found["encoding"] or "utf-8").lower()

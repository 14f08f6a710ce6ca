"""A file or a pipe as text, a piece at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import cached_property

from tingfeng.decoding.charsets import error_handler
from tingfeng.errors import TingfengError

MAX_RECORD_CHARS = 16_000_000
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARS:,} characters"

_PIECE_BYTES = 1 << 18
_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5"]
_HIGH_BYTES = re.compile(rb"[\xa1-\xff]+")


class TextInput:
    """Reads its stream once, and never waits for more than the next piece. Every line end becomes `\\n`."""

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str | None) -> None:
        self.name = name
        self.first_bytes = stream.read1(_PIECE_BYTES)
        self.bytes_read = len(self.first_bytes)
        self.pauses = 0
        """Goes up just before the last of the text at hand is given out: the next read may block."""
        self._stream, self._named_encoding = stream, encoding

    @cached_property
    def encoding(self) -> str:
        encoding = self._named_encoding or _detect(self.first_bytes)
        if encoding is None:
            raise TingfengError(
                f"{self.name} is neither text nor a workbook. If it is compressed, unpack it; if it is in "
                "another format, such as Parquet or PDF, export it as CSV, Excel or JSON Lines."
            )
        try:
            b" ".decode(encoding, "ignore")
        except (LookupError, UnicodeError):
            raise TingfengError(f"There is no encoding {encoding!r}. Try utf-8, gb18030 or big5.") from None
        return encoding

    @cached_property
    def head(self) -> str:
        """As much of the text as tells its format."""
        return self.first_bytes.decode(self.encoding, "ignore").lstrip("\ufeff")

    def all_bytes(self) -> bytes:
        return self.first_bytes + self._stream.read()

    def pieces(self, errors: str = "strict") -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(error_handler(self.encoding, errors))
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        data, line = self.first_bytes, 1
        while True:
            try:
                text = newlines.decode(data, final=not data)
            except UnicodeError as error:
                line += data[: getattr(error, "start", 0)].count(b"\n")
                raise TingfengError(
                    f"{self.name}, line {line:,} is not {self.encoding} text. If the file is text and is not "
                    "damaged, name its encoding, such as --encoding gbk or --encoding cp1252, or save it "
                    "again as UTF-8."
                ) from None
            yield text
            if not data:
                return
            line += text.count("\n")
            data = self._stream.read1(_PIECE_BYTES)
            self.bytes_read += len(data)

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Without their ends, or the byte-order marks that files joined with `cat` have at each joint."""
        unfinished, count = "", 0
        for piece in self.pieces(errors):
            _, *lines, unfinished = f"\n{unfinished}{piece}".replace("\n\ufeff", "\n").split("\n")
            count += len(lines)
            if len(unfinished) > MAX_RECORD_CHARS:
                raise TingfengError(f"{self.name}, line {count + 1:,} {TOO_LONG}. Put each row on a line.")
            yield from lines[:-1]
            self.pauses += 1
            yield from lines[-1:]
        if unfinished:
            yield unfinished


def _detect(sample: bytes) -> str | None:
    """`None` if this is not text."""
    if _is_utf8(sample):
        return "utf-8"
    import chardet

    # Windows-1252 takes nearly any bytes, so it is offered only where high bytes stand alone, as accents do.
    runs = _HIGH_BYTES.findall(sample)
    offered = _ENCODINGS + ["cp1252"] * (sum(map(len, runs)) <= 2 * len(runs))
    found = chardet.detect(sample, include_encodings=offered, no_match_encoding="gb18030")["encoding"]
    return found and found.lower()


def _is_utf8(sample: bytes) -> bool:
    """ASCII is, and so is UTF-8 with a damaged spot, which is then reported at its line."""
    text = codecs.utf_8_decode(sample, "replace", False)[0]
    damaged = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 4 * damaged <= beyond_ascii and 10 * text.count("\0") <= len(text)

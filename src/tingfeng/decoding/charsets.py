"""Windows writes the euro sign in GBK as the byte 0x80, which Python's Chinese codecs refuse."""

import codecs

_EURO = "tingfeng-euro"


def error_handler(encoding: str, otherwise: str = "strict") -> str:
    """The `errors` to decode with."""
    return _EURO if codecs.lookup(encoding).name in ("gb2312", "gbk", "gb18030") else otherwise


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.object[error.start] != 0x80:
        raise error
    # At the end of the input, the codec hands over the bytes after it too, and does not return to them.
    return "€" + error.object[error.start + 1 : error.end].decode(error.encoding, _EURO), error.end


codecs.register_error(_EURO, _read_euro)

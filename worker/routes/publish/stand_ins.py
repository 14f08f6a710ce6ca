"""What a record may keep of its source when it is too large to publish whole."""

from msgspec import Raw

from tingfeng.decoding.fields import NULL
from tingfeng.worker.records import Headers

TOO_LARGE = "too_large"
MAX_PART_BYTES = 512


def small_key(key: bytes | None) -> bytes | None:
    return key if key is None or len(key) <= MAX_PART_BYTES else None


def small_id(id_: Raw) -> Raw:
    return id_ if len(id_) <= MAX_PART_BYTES else NULL


def small_headers(headers: Headers | None) -> Headers:
    size = sum(len(name) + len(value or b"") + 2 for name, value in headers or ())
    return headers if headers and size <= MAX_PART_BYTES else []

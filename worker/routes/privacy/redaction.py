"""What a route with `redact = true` may publish. Everything it publishes is made from this file's output."""

import logging
import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from itertools import repeat
from operator import not_
from typing import Any

import msgspec
from msgspec import Raw

from tingfeng.columnar import true_rows
from tingfeng.models.results import Evidence, Results
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Headers
from tingfeng.worker.routes.decode.messages import Messages
from tingfeng.worker.routes.privacy.kept_values import mask_json_column, masked_values
from tingfeng.worker.routes.privacy.personal_data import MASK, mask_all

log = logging.getLogger(__name__)

_LOCAL_NUMBER = re.compile(rb"[2-9]\d{6,7}")
"""Elsewhere this is any id, but calls are often keyed by the caller's number."""
_PROCESS_SECRET = secrets.token_hex(16)
"""For routes that have none. A plain hash of a phone number is easily reversed."""


class Redactor:
    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        secret = config.redact_secret or _PROCESS_SECRET
        self._hasher = blake2b(key=blake2b(secret.encode()).digest(), digest_size=16)

    def messages(self, messages: Messages) -> Messages:
        config, batch = self._config, messages.batch
        texts = mask_all(messages.texts, calls=config.calls is not None)
        inputs: Sequence[object] = texts
        if config.format == "json":
            kept = {path: mask_json_column(messages.fields[path], path) for path in config.keep_fields}
            inputs = _objects({**kept, config.text_field: texts})
        keys, headers = self.keys(batch.keys), self.headers(batch.headers)
        batch = replace(batch, keys=keys, headers=headers)
        return replace(
            messages, batch=batch, texts=texts, ids=self._ids(messages.ids), inputs=inputs, fields={}
        )

    def keys(self, keys: Sequence[bytes | None]) -> list[bytes | None]:
        """Equal keys stay equal, which keeps a call in order. Others stay apart, to outlast compaction."""
        public = list(keys)
        personal = set(_mask_bytes_column(keys, repeat("")))
        if self._config.calls:
            personal.update(true_rows(map(_LOCAL_NUMBER.fullmatch, [key or b"" for key in keys])))
        for row in personal:
            public[row] = self._hash(keys[row] or b"")
            if not self._config.redact_secret:
                _warn_of_missing_secret(self._config.name)
        return public

    def headers(self, headers: Sequence[Headers | None]) -> list[Headers | None]:
        names = self._config.keep_headers
        if not names:
            return [None] * len(headers)
        kept = [
            (row, *header) for row, some in enumerate(headers) for header in some or () if header[0] in names
        ]
        masked = _mask_bytes_column([value for _, _, value in kept], [name for _, name, _ in kept])
        public: list[Any] = [[] for _ in headers]
        for place, (row, name, value) in enumerate(kept):
            public[row].append((name, masked.get(place, value)))
        return public

    def _ids(self, ids: Sequence[Raw]) -> list[Raw]:
        public = mask_json_column(ids, self._config.id_field)
        if self._config.redact_secret:
            for row, (id_, masked) in enumerate(zip(ids, public, strict=True)):
                if masked is not id_:  # Unquoted, so that an id and the same key get the same hash.
                    public[row] = Raw(b'"%b"' % self._hash(bytes(id_).strip(b'"')))
        return public

    def _hash(self, value: bytes) -> bytes:
        hasher = self._hasher.copy()
        hasher.update(value)
        return hasher.hexdigest().encode()


def mask_evidence(results: Results, masked_texts: list[str]) -> Results:
    """Quote each phrase from the masked text instead."""

    def requoted(evidence: Evidence | None, text: str) -> Evidence | None:
        if evidence is None or MASK not in text:
            return evidence
        phrases = [msgspec.structs.replace(p, text=text[p.start : p.end]) for p in evidence.phrases]
        return msgspec.structs.replace(evidence, phrases=phrases)

    return replace(results, evidence=results.evidence and list(map(requoted, results.evidence, masked_texts)))


@cache
def _warn_of_missing_secret(route: str) -> None:
    log.warning(
        "Route %r replaces keys that hold personal data, and will give them other replacements after a "
        "restart. Set `redact_secret` to keep them the same.",
        route,
    )


def _mask_bytes_column(values: Sequence[bytes | None], names: Iterable[str]) -> dict[int, bytes]:
    """The masked form of each value that needs one. Binary values cannot be checked, so they all do."""
    texts = [value.decode(errors="surrogateescape") if value else "" for value in values]
    binary = true_rows(map(not_, map(str.isprintable, texts)))
    masked = masked_values(texts, names) | dict.fromkeys(binary, MASK * 8)
    return {row: text.encode() for row, text in masked.items()}


def _objects(columns: dict[str, Sequence[object]]) -> Sequence[object]:
    """One object a row, nested as the dotted paths say."""
    fields: dict[str, Sequence[object]] = {}
    for name in dict.fromkeys(path.partition(".")[0] for path in columns):
        inner = {
            path.removeprefix(f"{name}."): column
            for path, column in columns.items()
            if path.startswith(f"{name}.")
        }
        fields[name] = _objects(inner) if inner else columns[name]
    return list(map(dict, map(zip, repeat(fields), zip(*fields.values(), strict=True))))

"""What a route with `redact = true` may publish. Everything it publishes is made from this file's output."""

import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import repeat
from operator import contains, ne, not_
from typing import Any

import msgspec
from msgspec import Raw

from tingfeng.models.results import Evidence, Results
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Headers
from tingfeng.worker.routes.columns import true_rows
from tingfeng.worker.routes.decode.messages import Messages
from tingfeng.worker.routes.privacy.personal_data import MASK, mask_all

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+)')
# Random ids, whose digits now and then fall into the shape of a phone number.
_RANDOM_ID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|00-[\da-f]{32}-[\da-f]{16}-0\d", re.I)


class Redactor:
    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        secret = config.redact_secret
        self._hasher = blake2b(key=blake2b(secret.encode()).digest(), digest_size=16) if secret else None

    def messages(self, messages: Messages) -> Messages:
        config, batch = self._config, messages.batch
        texts = mask_all(messages.texts, calls=config.calls is not None)
        inputs: Sequence[object] = texts
        if config.format == "json":
            kept = {path: _mask_json_column(messages.fields[path]) for path in config.keep_fields}
            inputs = _objects({**kept, config.text_field: texts})
        keys, headers = self.keys(batch.keys, batch.partitions), self.headers(batch.headers)
        batch = replace(batch, keys=keys, headers=headers)
        return replace(
            messages, batch=batch, texts=texts, ids=self._ids(messages.ids), inputs=inputs, fields={}
        )

    def keys(self, keys: Sequence[bytes | None], partitions: Sequence[int]) -> list[bytes | None]:
        """Equal keys stay equal, which keeps each call in order."""
        public = list(keys)
        for row, masked in _mask_bytes_column(keys).items():
            # The partition keeps masked keys, which are all alike, from crowding into one.
            public[row] = self._hash(keys[row] or b"") or b"%b/%d" % (masked, partitions[row])
        return public

    def headers(self, headers: Sequence[Headers | None]) -> list[Headers | None]:
        names = self._config.keep_headers
        if not names:
            return [None] * len(headers)
        kept = [
            (row, *header) for row, some in enumerate(headers) for header in some or () if header[0] in names
        ]
        masked = _mask_bytes_column([value for _, _, value in kept])
        public: list[Any] = [[] for _ in headers]
        for place, (row, name, value) in enumerate(kept):
            public[row].append((name, masked.get(place, value)))
        return public

    def _ids(self, ids: Sequence[Raw]) -> list[Raw]:
        public = _mask_json_column(ids)
        if self._hasher:
            for row, (id_, masked) in enumerate(zip(ids, public, strict=True)):
                if masked is not id_:  # Unquoted, so that an id and the same key get the same hash.
                    public[row] = Raw(b'"%b"' % self._hash(bytes(id_).strip(b'"')))
        return public

    def _hash(self, value: bytes) -> bytes:
        """Empty where there is no secret."""
        if not self._hasher:
            return b""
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


def _mask_bytes_column(values: Sequence[bytes | None]) -> dict[int, bytes]:
    """The masked form of each value that needs one. Binary values cannot be checked, so they all do."""
    texts = [value.decode(errors="surrogateescape") if value else "" for value in values]
    binary = true_rows(map(not_, map(str.isprintable, texts)))
    masked = _masked(texts) | dict.fromkeys(binary, MASK * 8)
    return {row: text.encode() for row, text in masked.items()}


def _mask_json_column(values: Sequence[Raw]) -> list[Raw]:
    """Mask the strings and numbers inside each value. One with nothing to mask stays the same object."""
    texts = list(map(str, values, repeat("utf-8")))
    # An escape may hide anything.
    suspects = {*_masked(texts), *true_rows(map(contains, texts, repeat("\\")))}
    parts = {row: _JSON_TOKEN.split(texts[row]) for row in suspects}
    tokens = [(row, place) for row, some in parts.items() for place in range(1, len(some), 2)]
    masked = _masked([_plain(parts[row][place]) for row, place in tokens])
    for index, text in masked.items():
        row, place = tokens[index]
        parts[row][place] = msgspec.json.encode(text).decode()
    public = list(values)
    for row in {tokens[index][0] for index in masked}:
        public[row] = Raw("".join(parts[row]))
    return public


def _plain(token: str) -> str:
    if token[0] == '"':
        return msgspec.json.decode(token, type=str) if "\\" in token else token[1:-1]
    # A spreadsheet may have made 1.3812345678E10 of a phone number.
    return token if token.isdigit() else f"{float(token):.0f}"


def _masked(texts: list[str]) -> dict[int, str]:
    """The masked form of each text that has personal data."""
    if not texts:
        return {}
    masked = mask_all(texts)
    changed = true_rows(map(ne, texts, masked))
    return {row: masked[row] for row in changed if not _RANDOM_ID.fullmatch(texts[row])}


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

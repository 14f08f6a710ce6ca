"""From the values of a batch to texts, ids and bad records."""

import codecs
import json
from itertools import repeat
from operator import is_
from typing import Any

import numpy as np
from msgspec import Raw

from tingfeng.columnar import Kept, attempt, true_rows
from tingfeng.decoding.charsets import error_handler
from tingfeng.decoding.fields import NULL
from tingfeng.decoding.json_records import Decoded, JsonRecords
from tingfeng.models.arrays import Rows
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.decode import bad_records
from tingfeng.worker.routes.decode.bad_records import BadRecord
from tingfeng.worker.routes.decode.messages import Messages
from tingfeng.worker.routes.decode.screening import suspect_rows


class Reader:
    """A filler stands where there is nothing to read, so that the columns line up until the end."""

    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        self._is_utf8 = codecs.lookup(config.encoding).name == "utf-8"
        self._paths = [config.id_field, *config.keep_fields]
        if config.calls == "live":
            self._paths.append(config.speaker_field)
        self._json = JsonRecords(config.text_field, self._paths)
        no_text = json.dumps({config.text_field: ""}) if config.format == "json" else ""
        self._filler = no_text.encode(config.encoding)

    def read(self, batch: Batch) -> Messages:
        values: list[Any] = list(batch.values)
        tombstones = [] if all(values) else true_rows(map(is_, values, repeat(None)))
        for row in tombstones:
            values[row] = self._filler
        bad: dict[int, BadRecord] = {}
        sizes = _sizes(values)
        for row in (sizes > bad_records.MAX_RECORD_BYTES).nonzero()[0].tolist():
            values[row], sizes[row], bad[row] = self._filler, len(self._filler), bad_records.TOO_LARGE

        inputs: list[Any]
        transcripts: list[int] = []
        if self._config.format == "text":
            inputs = texts = self._read_text(values, bad)
            fields = {path: [NULL] * len(texts) for path in self._paths}
        else:
            values, texts, transcripts, fields, _ = self._read_json(values, sizes, bad)
            inputs = list(map(Raw, values))

        if bad:
            kept = Kept(len(values), bad)
            batch, inputs, texts = batch.take(kept.rows), kept.of(inputs), kept.of(texts)
            fields = {path: kept.of(column) for path, column in fields.items()}
            transcripts, tombstones = kept.renumbered(transcripts), kept.renumbered(tombstones)
        ids = fields[self._config.id_field]
        return Messages(batch, texts, ids, inputs, dict(fields), transcripts, tombstones, bad)

    def _read_text(self, values: list[bytes], bad: dict[int, BadRecord]) -> list[str]:
        texts = self._decode(values, bad)
        for row in true_rows(map(str.startswith, texts, repeat("\0"))):
            bad[row] = bad_records.BINARY
        return texts

    def _read_json(self, values: list[bytes], sizes: Rows, bad: dict[int, BadRecord]) -> Decoded:
        if not self._is_utf8:
            values = list(map(str.encode, self._decode(values, bad)))
            sizes = _sizes(values)
        decoded = self._json.read(values, suspect_rows(values, sizes))
        for row, fault in decoded.faults.items():
            bad.setdefault(row, bad_records.explain(fault, values[row], self._config.text_field))
        return decoded

    def _decode(self, values: list[bytes], bad: dict[int, BadRecord]) -> list[str]:
        encoding = self._config.encoding
        texts, errors = attempt(
            bytes.decode, values, repeat(encoding), repeat(error_handler(encoding)), otherwise=""
        )
        for row in errors:
            bad[row] = bad_records.undecodable(values[row], encoding)
        return texts


def _sizes(values: list[bytes]) -> Rows:
    return np.fromiter(map(len, values), np.intp, len(values))

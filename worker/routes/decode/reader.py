"""From the values of a batch to texts, ids and bad records."""

import codecs
from itertools import compress, repeat
from operator import is_
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from tingfeng.models.arrays import Rows
from tingfeng.models.text.turns import render_turns
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.columns import attempt, true_rows
from tingfeng.worker.routes.decode import bad_records
from tingfeng.worker.routes.decode.bad_records import BadRecord
from tingfeng.worker.routes.decode.fields import NULL, Fields
from tingfeng.worker.routes.decode.json_repair import mend, screen
from tingfeng.worker.routes.decode.messages import Messages

Columns = dict[str, list[Any]]


class Reader:
    """Reads whole columns, and returns to single rows only where that failed."""

    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        self._is_utf8 = codecs.lookup(config.encoding).name == "utf-8"
        self._paths = [config.id_field, *config.keep_fields]
        if config.calls == "live":
            self._paths.append(config.speaker_field)
        self._fields = Fields(self._paths, config.text_field)
        # Stands where there is nothing to read, so that those rows raise nothing.
        self._no_text = b'""'
        for name in reversed(config.text_field.split(".")):
            self._no_text = msgspec.json.encode({name: Raw(self._no_text)})
        self._filler = (self._no_text.decode() if config.format == "json" else "").encode(config.encoding)

    def read(self, batch: Batch) -> Messages:
        values: list[Any] = list(batch.values)
        tombstones = true_rows(map(is_, values, repeat(None)))
        for row in tombstones:
            values[row] = self._filler
        bad: dict[int, BadRecord] = {}
        sizes = _sizes(values)
        for row in (sizes > bad_records.MAX_RECORD_BYTES).nonzero()[0].tolist():
            values[row], sizes[row], bad[row] = self._filler, len(self._filler), bad_records.TOO_LARGE

        if self._config.format == "text":
            inputs, columns = self._read_text(values, bad)
        elif self._is_utf8:
            inputs, columns = self._read_json(values, sizes, bad)
        else:
            values = list(map(str.encode, self._decode(values, bad)))
            inputs, columns = self._read_json(values, _sizes(values), bad)

        if bad:
            keep = [True] * len(values)
            for row in bad:
                keep[row] = False
            batch, inputs = batch.take(true_rows(keep)), list(compress(inputs, keep))
            columns = {path: list(compress(column, keep)) for path, column in columns.items()}
            tombstones = true_rows(map(is_, batch.values, repeat(None))) if tombstones else []
        texts = columns.pop(self._config.text_field)
        transcripts = _make_strings(texts)
        ids = columns[self._config.id_field]
        return Messages(batch, texts, ids, inputs, dict(columns), transcripts, tombstones, bad)

    def _read_text(self, values: list[bytes], bad: dict[int, BadRecord]) -> tuple[list[Any], Columns]:
        texts = self._decode(values, bad)
        for row in true_rows(map(str.startswith, texts, repeat("\0"))):
            bad[row] = bad_records.BINARY
        return texts, {self._config.text_field: texts} | {path: [NULL] * len(texts) for path in self._paths}

    def _read_json(
        self, values: list[bytes], sizes: Rows, bad: dict[int, BadRecord]
    ) -> tuple[list[Any], Columns]:
        for row, problem in screen(values, sizes).items():
            values[row], bad[row] = self._no_text, problem

        columns, errors = self._fields.read(values)
        retried = [row for row in errors if row not in bad]
        if retried:
            mended = [mend(values[row]) for row in retried]
            second_columns, errors = self._fields.read(mended)
            for place, (row, value) in enumerate(zip(retried, mended, strict=True)):
                if place in errors:
                    bad[row] = bad_records.unreadable(value, errors[place], self._config.text_field)
                    continue
                values[row] = value
                for path, column in columns.items():
                    column[row] = second_columns[path][place]
        return list(map(Raw, values)), columns

    def _decode(self, values: list[bytes], bad: dict[int, BadRecord]) -> list[str]:
        texts, errors = attempt(bytes.decode, values, repeat(self._config.encoding), otherwise="")
        for row in errors:
            bad[row] = bad_records.undecodable(values[row], self._config.encoding)
        return texts


def _sizes(values: list[bytes]) -> Rows:
    return np.fromiter(map(len, values), np.intp, len(values))


def _make_strings(texts: list[Any]) -> list[int]:
    """Replace each null and each list of turns by a string. Returns the rows that were lists."""
    transcripts = []
    if set(map(type, texts)) != {str}:
        for row in [row for row, text in enumerate(texts) if type(text) is not str]:
            if texts[row]:
                transcripts.append(row)
            texts[row] = render_turns(msgspec.to_builtins(texts[row] or []))
    return transcripts

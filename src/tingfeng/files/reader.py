"""The one way in for every kind of data file."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, cast

from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.formats import recognise
from tingfeng.files.rows import Place, Record, Rows, Skipped
from tingfeng.files.source import Source

RenderTurns = Callable[[list[Record]], str]
"""Makes one text of a call's `{"speaker", "text"}` turns."""

_BATCH_ROWS = 4096


@dataclass(slots=True)
class Batch:
    """Some rows, in columns. A missing text is `None`."""

    places: list[Place] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    texts: list[str | None] = field(default_factory=list)
    text_column: str = "text"


class Table:
    """A file's rows, to be iterated once, in batches. `skipped` is complete when the last has been read."""

    def __init__(self, name: str, origin: Source | Path, layout: Layout, render_turns: RenderTurns) -> None:
        self.name = name
        self.skipped = Skipped()
        self._source = origin if isinstance(origin, Source) else None
        self._render_turns = render_turns
        self.format, rows = recognise(origin, layout, self.skipped)
        self._batches = self._batched(rows)
        self._first = next(self._batches, Batch())
        self.text_column: str = "text"
        self.label_column: str | None = None
        if self._first.records:
            names = _column_names(self._first.records, layout)
            self.text_column, self.label_column = layout.choose(names, name)

    @property
    def bytes_read(self) -> int:
        return self._source.bytes_read if self._source else 0

    def __iter__(self) -> Iterator[Batch]:
        for batch in chain([self._first], self._batches):
            batch.texts = column(batch.records, self.text_column)
            if set(map(type, batch.texts)) != {str}:
                batch = self._with_strings(batch)
            batch.text_column = self.text_column
            if batch.records:
                yield batch

    def _batched(self, rows: Rows) -> Iterator[Batch]:
        """A batch also ends with each piece of the source, so long texts and slow pipes make small ones."""
        batch, source, pauses = Batch(), self._source, 0
        for place, record in rows:
            batch.places.append(place)
            batch.records.append(record)
            if len(batch.places) == _BATCH_ROWS or (source and source.pauses != pauses):
                yield batch
                batch, pauses = Batch(), source.pauses if source else 0
        yield batch

    def _with_strings(self, batch: Batch) -> Batch:
        kept = Batch()
        values: list[Any] = batch.texts
        for place, record, value in zip(batch.places, batch.records, values, strict=True):
            if isinstance(value, list) and all(isinstance(turn, dict) and "text" in turn for turn in value):
                value = self._render_turns(value)
            if isinstance(value, list | dict):
                self.skipped.add_unreadable("the text is neither a string nor a list of turns", place)
            else:
                kept.places.append(place)
                kept.records.append(record)
                kept.texts.append(None if value is None else str(value))
        return kept


@contextmanager
def open_table(path: Path | None, layout: Layout, render_turns: RenderTurns) -> Iterator[Table]:
    """A file or a folder; `None` or `-` is standard input."""
    with ExitStack() as stack:
        name, origin = str(path), cast(Source | Path, path)
        try:
            if path is None or name == "-":
                name = "standard input"
                origin = Source(cast(io.BufferedIOBase, sys.stdin.buffer), name, layout.encoding)
            elif not path.is_dir():
                origin = Source(stack.enter_context(path.open("rb")), name, layout.encoding)
            table = Table(name, origin, layout, render_turns)
        except OSError as error:
            raise TingfengError(f"Cannot read {error.filename or name}: {error.strerror}.") from None
        yield table


def column(records: list[Record], name: str) -> list[Any]:
    """Each record's value, or `None`. A dotted name that is not a key reaches into objects."""
    if "." not in name:
        return [record.get(name) for record in records]
    return [record[name] if name in record else _reach(record, name.split(".")) for record in records]


def _reach(value: Any, path: list[str]) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _column_names(records: list[Record], layout: Layout) -> list[str]:
    paths = [name for name in (layout.text_column, layout.label_column) if name and "." in name]
    reached = [name for name in paths if any(value is not None for value in column(records, name))]
    return list(dict.fromkeys(chain(*records, reached)))

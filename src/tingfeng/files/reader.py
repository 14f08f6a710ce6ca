"""The one way in for every kind of data file."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, cast

from tingfeng.decoding.fields import UNREACHABLE_KEY
from tingfeng.decoding.json_records import has_field, keys
from tingfeng.errors import TingfengError
from tingfeng.files.batches import FileBatch, as_json, batch_of_rows
from tingfeng.files.columns import ChosenColumns, Layout
from tingfeng.files.formats.recognition import recognise
from tingfeng.files.rows import Place, PlacedJson, PlacedRows, Skipped
from tingfeng.files.text_input import TextInput

_BATCH_ROWS = 4096


class DataFile:
    """A file's rows, to be iterated once, in batches. `skipped` is complete when the last has been read."""

    def __init__(self, name: str, origin: TextInput | Path, layout: Layout) -> None:
        self.name = name
        self.skipped = Skipped()
        self.columns = ChosenColumns("text", None, "id")
        self._text = origin if isinstance(origin, TextInput) else None
        self.format, placed = recognise(origin, layout, self.skipped)
        self._groups = self._grouped(placed)
        for places, rows in self._groups:
            if names := _column_names(rows, layout):
                self.columns = layout.choose(names, name)
                self._groups = chain([(places, rows)], self._groups)
                break
            self._batch(places, rows)  # None of these has a field, so all are skipped.

    @property
    def bytes_read(self) -> int:
        return self._text.bytes_read if self._text else 0

    def __iter__(self) -> Iterator[FileBatch]:
        for places, rows in self._groups:
            if (batch := self._batch(places, rows)).texts:
                yield batch

    def _batch(self, places: list[Place], rows: list[Any]) -> FileBatch:
        return batch_of_rows(places, rows, self.columns.text, self.columns.id, self.skipped)

    def _grouped(self, placed: PlacedRows | PlacedJson) -> Iterator[tuple[list[Place], list[Any]]]:
        """A group also ends with each piece of the input, so long texts and slow pipes make small ones."""
        places: list[Place] = []
        rows: list[Any] = []
        text, pauses = self._text, 0
        for place, row in placed:
            places.append(place)
            rows.append(row)
            if len(places) == _BATCH_ROWS or (text and text.pauses != pauses):
                yield places, rows
                places, rows, pauses = [], [], text.pauses if text else 0
        if rows:
            yield places, rows


@contextmanager
def open_data_file(path: Path | None, layout: Layout) -> Iterator[DataFile]:
    """A file or a folder; `None` or `-` is standard input."""
    with ExitStack() as stack:
        name, origin = str(path), cast(TextInput | Path, path)
        try:
            if path is None or name == "-":
                name = "standard input"
                origin = TextInput(cast(io.BufferedIOBase, sys.stdin.buffer), name, layout.encoding)
            elif not path.is_dir():
                origin = TextInput(stack.enter_context(path.open("rb")), name, layout.encoding)
            file = DataFile(name, origin, layout)
        except OSError as error:
            raise TingfengError(f"Cannot read {error.filename or name}: {error.strerror}.") from None
        yield file


def _column_names(rows: list[Any], layout: Layout) -> list[str]:
    """The rows' own names, and those of the user's paths that lead somewhere."""
    if isinstance(rows[0], dict):
        names = list(rows[0])
    else:
        names = [key for key in keys(rows) if not UNREACHABLE_KEY.search(key)]
    paths = [name for name in layout.named_columns if "." in name and name not in names]
    return names + [path for path in dict.fromkeys(paths) if has_field(as_json(rows), path)]

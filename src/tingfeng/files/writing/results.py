"""Rows with their results, as JSON Lines, CSV or Excel, in flat memory."""

import csv
import io
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import IO, Any, BinaryIO

import msgspec

from tingfeng.atomic import replacing
from tingfeng.errors import TingfengError
from tingfeng.files.batches import FileBatch
from tingfeng.files.columns import plain
from tingfeng.files.writing import excel

ResultColumns = dict[str, Sequence[Any]]
Write = Callable[[FileBatch, ResultColumns], None]
"""Takes a batch and, for each field of their results, a value a row."""

_FORMULA_STARTS = frozenset("=+-@\t\r\n＝＋－＠")
_NUMBER = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?")


def json_lines_writer(stream: BinaryIO) -> Write:
    """Each line has the record's `id`, the result's fields, and the record as `input`."""
    encode, encode_lines = msgspec.json.encode, msgspec.json.Encoder().encode_lines
    line_types: dict[tuple[str, ...], type[msgspec.Struct]] = {}

    def write(batch: FileBatch, results: ResultColumns) -> None:
        fields = ("id", *results, "input")
        if fields not in line_types:
            line_types[fields] = msgspec.defstruct("Line", fields, gc=False)
        lines = list(map(line_types[fields], batch.ids, *results.values(), batch.inputs))
        content = encode_lines(lines)
        if content.count(b"\n") > len(lines):  # A record that was spread over several lines.
            content = b"".join(msgspec.json.format(encode(line), indent=-1) + b"\n" for line in lines)
        stream.write(content)
        stream.flush()

    return write


@contextmanager
def open_writer(path: Path) -> Iterator[Write]:
    """The suffix decides the format. The file appears only when it is whole."""
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".ndjson", ".csv", ".xlsx"):
        raise TingfengError(f"The output's name must end in .jsonl, .csv or .xlsx, which {path} does not.")
    with replacing(path) as stream:
        if suffix in (".jsonl", ".ndjson"):
            yield json_lines_writer(stream)
            return
        with tempfile.TemporaryFile(dir=path.parent) as file:
            spool = _Spool(file, max_rows=excel.MAX_ROWS if suffix == ".xlsx" else None)
            yield spool.add
            (_write_excel if suffix == ".xlsx" else _write_csv)(spool, stream)


class _Spool:
    """Rows wait on disk until the header is known: the last record of a JSON file may bring a new key."""

    def __init__(self, file: IO[bytes], max_rows: int | None) -> None:
        self._file, self._max_rows = file, max_rows
        self._names: dict[str, None] = {}
        self._result_names: list[str] = []
        self._batches = self._rows = 0

    def add(self, batch: FileBatch, results: ResultColumns) -> None:
        records = batch.records
        self._batches += 1
        self._rows += len(records)
        if self._max_rows and self._rows > self._max_rows:
            raise TingfengError(
                f"An Excel sheet holds {self._max_rows:,} rows. Write .csv or .jsonl instead."
            )
        self._names |= dict.fromkeys(chain.from_iterable(records))
        self._result_names = list(results)
        originals = [[record.get(name) for record in records] for name in self._names]
        self._file.write(pickle.dumps((len(records), originals, list(results.values()))))

    def header(self) -> list[str]:
        prefix, taken = "", set(map(plain, self._names))
        while any(plain(prefix + name) in taken for name in self._result_names):
            prefix += "tingfeng_"
        return [*self._names, *(prefix + name for name in self._result_names)]

    def batches(self) -> Iterator[list[Sequence[Any]]]:
        """Each is a list of columns."""
        self._file.seek(0)
        for _ in range(self._batches):
            rows, originals, results = pickle.load(self._file)
            yield [*originals, *[[None] * rows] * (len(self._names) - len(originals)), *results]


def _write_csv(spool: _Spool, stream: BinaryIO) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(_inert(spool.header()))
    for columns in spool.batches():
        writer.writerows(zip(*map(_inert, columns), strict=True))
    text.detach()


def _inert(cells: Sequence[Any]) -> Sequence[Any]:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    types = set(map(type, cells))
    if types <= {int, float, NoneType}:
        return cells
    if types != {str}:
        cells = ["" if cell is None else excel.as_text(cell) for cell in cells]
    formulas = {cell for cell in set(cells) if cell[:1] in _FORMULA_STARTS and not _NUMBER.fullmatch(cell)}
    return [f"'{cell}" if cell in formulas else cell for cell in cells] if formulas else cells


def _write_excel(spool: _Spool, stream: BinaryIO) -> None:
    with excel.new_workbook(stream) as book:
        sheet = excel.add_sheet(book, "results", spool.header())
        rows = chain.from_iterable(zip(*columns, strict=True) for columns in spool.batches())
        for row, cells in enumerate(rows, 1):
            excel.write_row(sheet, row, cells)

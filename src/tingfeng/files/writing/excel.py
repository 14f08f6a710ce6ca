"""Writing workbooks in which text stays text."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import msgspec

from tingfeng.errors import TingfengError

MAX_ROWS = 1_048_575
"""Below the header."""
MAX_COLUMNS = 16_384
MAX_CELL_CHARS = 32_767
_MAX_EXACT_NUMBER = 10**15


@contextmanager
def new_workbook(stream: BinaryIO) -> Iterator[Any]:
    """Its rows must be written in order: they go to disk as they come."""
    import xlsxwriter

    options = {"constant_memory": True, "use_zip64": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    try:
        with xlsxwriter.Workbook(stream, options) as book:
            yield book
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # The OSError, such as a full disk.


def add_sheet(book: Any, name: str, header: Sequence[str]) -> Any:
    if len(header) > MAX_COLUMNS:
        raise TingfengError(f"An Excel sheet holds {MAX_COLUMNS:,} columns. Write .jsonl instead.")
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    write_row(sheet, 0, header)
    return sheet


def write_row(sheet: Any, row: int, cells: Iterable[Any]) -> None:
    for column, cell in enumerate(cells):
        if cell is None or cell == "":
            continue
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, int | float) and abs(cell) < _MAX_EXACT_NUMBER:
            sheet.write_number(row, column, cell)
        elif isinstance(cell, datetime.date):
            sheet.write_datetime(row, column, cell)
        else:
            _write_text(sheet, row, column, as_text(cell))


def as_text(cell: Any) -> str:
    return msgspec.json.encode(cell).decode() if isinstance(cell, list | dict) else str(cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > MAX_CELL_CHARS:
        raise TingfengError(
            f"Row {row + 1:,} has a text of {len(text):,} characters, and an Excel cell holds "
            f"{MAX_CELL_CHARS:,}. Write .csv or .jsonl instead."
        )
    if text.startswith("<r>"):
        # XlsxWriter would take this for its own markup and not escape it; it does escape a run of parts.
        sheet.write_rich_string(row, column, *text[:2], text[2:])
    else:
        sheet.write_string(row, column, text)

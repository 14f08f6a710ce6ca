"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator

from tingfeng.files.columns import Layout
from tingfeng.files.formats.grids import Grid
from tingfeng.files.rows import Skipped
from tingfeng.files.text_input import MAX_RECORD_CHARS, TextInput

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"


def loose_cells(line: str) -> list[str]:
    """A line's cells if it is a header, whatever the dialect."""
    return [cell.strip(' "') for cell in re.split(f"[{_DELIMITERS}]", line)]


def delimited_grid(text: TextInput, top: list[str], layout: Layout, skipped: Skipped) -> Grid:
    """`top` are the first lines. A quote that does not enclose a cell is part of the text."""
    delimiter, width = _dialect(top, layout)
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in text.lines():
            taken.append(line)
            yield line + "\n"

    def is_whole_row(line: str) -> bool:
        return not line or line.count(delimiter) + 1 == width

    csv.field_size_limit(MAX_RECORD_CHARS)
    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    for cells in _or_none_if_misquoted(reader):
        # Most programs write TSV without quoting, so quotes on two lines that are whole rows are no pair.
        if cells is not None and not (len(taken) > 1 and delimiter == "\t" and all(map(is_whole_row, taken))):
            yield number, cells
        else:
            for place, line in enumerate(taken, number):
                if len(taken) == 1 or is_whole_row(line):
                    yield place, line.split(delimiter)
                else:
                    skipped.add_unreadable(f"after a quote that line {number:,} does not close", place)
        number += len(taken)
        taken.clear()


def _or_none_if_misquoted(reader: Iterator[list[str]]) -> Iterator[list[str] | None]:
    while True:
        try:
            yield from reader
            return
        except csv.Error:
            yield None


def _dialect(top: list[str], layout: Layout) -> tuple[str, int]:
    """The delimiter and the number of columns. The header shows them best: texts are full of commas."""
    import clevercsv

    headers = [] if layout.by_number else [line for line in top if layout.text_candidates(loose_cells(line))]
    header = max(headers, key=lambda line: layout.likeness_to_header(loose_cells(line)), default=None)
    sample = header or "\n".join(line[:2000] for line in top)
    dialect = clevercsv.Detector().detect(sample, delimiters=list(_DELIMITERS))
    delimiter = (dialect.delimiter or _ONE_COLUMN) if dialect else ","
    return delimiter, (header or top[0]).count(delimiter) + 1

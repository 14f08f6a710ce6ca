"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.grids import HEADER_WITHIN, Grid
from tingfeng.files.source import MAX_RECORD_CHARS, Source

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"
_MAX_LINES_READ_AGAIN = 1_000_000


def loose_cells(line: str) -> list[str]:
    """A line's cells if it is a header, whatever the dialect."""
    return [cell.strip(' "') for cell in re.split(f"[{_DELIMITERS}]", line)]


def delimited_grid(source: Source, layout: Layout) -> Grid:
    delimiter = _find_delimiter(source.head.splitlines()[:HEADER_WITHIN], layout)
    csv.field_size_limit(MAX_RECORD_CHARS)
    lines = source.lines()
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line + "\n"

    number, read_again = 1, 0
    while read_again < _MAX_LINES_READ_AGAIN:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # The quote belongs to the text, as in `"Fresh" fish, my foot`: it must not swallow the next rows.
            yield number, taken[0].split(delimiter)
            number += 1
            read_again += len(taken) - 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
    raise TingfengError(f"{source.name}, line {number - 1:,} opens a quote that is never closed. Close it.")


def _find_delimiter(top: list[str], layout: Layout) -> str:
    import clevercsv

    # The header shows the dialect best: titles have none, and texts are full of commas.
    def merit(line: str) -> tuple[int, bool]:
        cells = loose_cells(line)
        return layout.likeness_to_header(cells), bool(layout.text_candidates(cells))

    header = max(top, key=merit, default="")
    sample = [header] if merit(header)[1] and not layout.by_number else [line[:2000] for line in top]
    dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=list(_DELIMITERS))
    return (dialect.delimiter or _ONE_COLUMN) if dialect else ","

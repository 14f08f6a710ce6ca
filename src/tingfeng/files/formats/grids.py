"""Rows of cells, from a CSV file or a sheet, by the names in their header."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from tingfeng.files.columns import Layout, plain
from tingfeng.files.rows import PlacedRows, Skipped

Grid = Iterator[tuple[int, list[Any]]]
"""Each row's number and cells."""

HEADER_WITHIN = 30


def grid_rows(grid: Grid, file: str, layout: Layout, skipped: Skipped) -> PlacedRows:
    top = list(islice(grid, HEADER_WITHIN))
    filled = [[str(cell).strip() for cell in cells if not _is_blank(cell)] for _, cells in top]
    if not any(filled):
        return
    if layout.by_number:
        header: list[Any] = [str(number + 1) for number in range(max(len(cells) for _, cells in top))]
        start = int(Layout().likeness_to_header(filled[0]) > 0)
        above = top[:start]
    else:
        index = _find_header(filled, layout)
        header, above, start = top[index][1], top[:index], index + 1
    for number, _ in above:
        skipped.add("above the data", number)
    names = _column_names(header)
    width, rows = len(names), 0
    for number, cells in chain(top[start:], grid):
        if not (cells and str(cells[0]).strip()) and all(map(_is_blank, cells)):
            skipped.add("blank", number)
        elif cells == header:
            skipped.add("the header again", number)
        elif len(cells) > width and not all(map(_is_blank, cells[width:])):
            skipped.add_unreadable("more cells than the header has; put such a text in quotes", number)
        else:
            rows += 1
            if len(cells) != width:
                cells = (cells + [""] * width)[:width]
            yield number, dict(zip_longest(names, cells))
    if not rows:
        layout.choose(names, file)  # A lone row that is no header must not pass for an empty table.


def _is_blank(cell: Any) -> bool:
    return cell == "" or (isinstance(cell, str) and cell.isspace())


def _find_header(rows: list[list[str]], layout: Layout) -> int:
    """The row that names the columns, or else the first full one, whose cells an error can list."""
    widths = [len(cells) for cells in rows]

    def merit(index: int) -> tuple[int, int]:
        likeness = layout.likeness_to_header(rows[index])
        # One usual name may just be data, such as the label "question", unless a table begins there.
        begins_table = widths[index] > max(widths[:index], default=0) or not widths[index - 1]
        return likeness if likeness == 2 or begins_table else 0, widths[index]

    best = max(range(len(rows)), key=merit)
    if merit(best)[0] and (widths[best] > 1 or not any(widths[:best]) or max(widths) == 1):
        return best
    usual_width = max(filter(None, widths), key=widths.count)
    return next(index for index, width in enumerate(widths) if width >= usual_width)


def _column_names(header: list[Any]) -> list[str]:
    """Distinct names, so that no column is lost under another."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() if plain(str(cell)) else f"column {number}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)

"""Excel and OpenDocument workbooks."""

import io
import zipfile
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from tingfeng.errors import TingfengError
from tingfeng.files.columns import ColumnError, Layout
from tingfeng.files.formats.grids import Grid, grid_rows
from tingfeng.files.rows import Skipped
from tingfeng.files.text_input import TextInput

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 2_000_000_000


def workbook_grid(source: TextInput, layout: Layout) -> tuple[str, Grid]:
    """The name and the rows of the sheet that holds the data."""
    content = io.BytesIO(source.all_bytes())
    try:
        if zipfile.is_zipfile(content):
            _check_size(content, source.name)
        content.seek(0)
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(content), source.name, layout)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TingfengError(
            f"{source.name} cannot be opened as a workbook ({error}). If it is an archive, unpack it; if it "
            "is damaged or has a password, save it again from Excel without one."
        ) from None
    return sheet.name, _grid(sheet)


def _check_size(content: io.BytesIO, name: str) -> None:
    with zipfile.ZipFile(content) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TingfengError(f"{name} unpacks to more than the limit of 2 GB. Save it as CSV.")


def _choose_sheet(book: CalamineWorkbook, file: str, layout: Layout) -> CalamineSheet:
    if layout.sheet and layout.sheet not in book.sheet_names:
        raise TingfengError(f"{file} has no sheet {layout.sheet!r}. Choose from {_listed(book.sheet_names)}.")
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    names = [layout.sheet] if layout.sheet else visible or book.sheet_names
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    with_data = [sheet for sheet in sheets if _has_the_columns(sheet, layout)]
    if len(with_data) > 1:
        raise TingfengError(
            f"{file} has data on several sheets: {_listed([sheet.name for sheet in with_data])}. "
            "Choose one with --sheet."
        )
    return with_data[0] if with_data else max(sheets, key=lambda sheet: sheet.height)


def _has_the_columns(sheet: CalamineSheet, layout: Layout) -> bool:
    with suppress(ColumnError):
        for _, row in grid_rows(_grid(sheet), sheet.name, layout, Skipped()):
            return bool(layout.choose(row, sheet.name))
    return False


def _grid(sheet: CalamineSheet) -> Grid:
    if sheet.height:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    """A workbook keeps every number as a float, and the id 24 should not come out as 24.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))

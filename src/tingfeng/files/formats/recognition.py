"""Which format a file is in. The content decides where it can, since exports are often misnamed."""

import re
from itertools import dropwhile
from pathlib import Path

from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout, plain
from tingfeng.files.formats.delimited import delimited_grid, loose_cells
from tingfeng.files.formats.grids import HEADER_WITHIN, grid_rows
from tingfeng.files.formats.json_files import json_document, json_lines
from tingfeng.files.formats.plain_text import FASTTEXT_LABEL, class_folders, fasttext_lines, text_lines
from tingfeng.files.formats.workbooks import SIGNATURES, workbook_grid
from tingfeng.files.rows import PlacedJson, PlacedRows, Skipped
from tingfeng.files.text_input import TextInput

_TABLE_SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx")
_JSON_DOCUMENT = re.compile(r'\s*(\[\s*(\{\s*"|"|\]\s*$|$)|\{[ \t\r]*\n)')
_JSON_LINE = re.compile(r'\s*\[?\{\s*"')
# A text may begin with a tag, as in `<p>很好</p>` or `<荐书>`, so a tag that only a document has must follow.
_MARKUP = re.compile(
    r"\s*(MIME-Version:|\{\\rtf|(?=<).*?<(\?xml|!doctype|html|table|workbook)\b)", re.I | re.S
)


def recognise(
    origin: TextInput | Path, layout: Layout, skipped: Skipped
) -> tuple[str, PlacedRows | PlacedJson]:
    """The format's name, and the rows."""
    if isinstance(origin, Path):
        skipped.unit = "file"
        return "a folder per class", class_folders(origin, layout.encoding, skipped)
    if origin.first_bytes.startswith(SIGNATURES):
        skipped.unit = "row"
        sheet, grid = workbook_grid(origin, layout)
        return f"sheet {sheet!r}", grid_rows(grid, origin.name, layout, skipped)
    if _MARKUP.match(origin.head):
        raise TingfengError(
            f"{origin.name} holds markup, such as HTML or XML, whatever its name says. Open it in Excel and "
            "save it as .xlsx or CSV."
        )
    kind, rows = _recognise_text(origin, layout, skipped)
    return f"{kind}, {origin.encoding}", rows


def _recognise_text(text: TextInput, layout: Layout, skipped: Skipped) -> tuple[str, PlacedRows | PlacedJson]:
    suffix = Path(text.name).suffix.lower()
    top = list(dropwhile(lambda line: not line.strip(), re.split("\r\n?|\n", text.head)))[:HEADER_WITHIN] or [
        ""
    ]
    named_a_table, named_lines = suffix in _TABLE_SUFFIXES, suffix in (".jsonl", ".ndjson")
    list_is_one_of_the_lines = named_lines and top[0].rstrip().endswith("]") and any(top[1:])
    if suffix == ".json" or (_JSON_DOCUMENT.match(text.head) and not list_is_one_of_the_lines):
        skipped.unit = "record"
        return "JSON", json_document(text, layout, skipped)
    if named_lines or any(map(_JSON_LINE.match, top[: 1 if named_a_table else 2])):
        return "JSON Lines", json_lines(text, skipped)
    if FASTTEXT_LABEL.search(top[0]):
        return "fastText", fasttext_lines(text, skipped)
    if named_a_table or layout.needs_labels or layout.text_column or _has_header(top, layout):
        return "table", grid_rows(delimited_grid(text, top, layout, skipped), text.name, layout, skipped)
    return "a text per line", text_lines(text, skipped)


def _has_header(top: list[str], layout: Layout) -> bool:
    """True of `shop,text` and not of `Question, where is my card?`. Below a title, two names must fit."""
    for number, line in enumerate(top):
        cells = loose_cells(line)
        is_plain = (
            (number == 0 and ", " not in line) or layout.label_candidates(cells) or "id" in map(plain, cells)
        )
        if is_plain and layout.text_candidates(cells):
            return True
    return False

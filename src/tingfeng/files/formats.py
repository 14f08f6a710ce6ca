"""Which format a file is in. The content decides where it can, since exports are often misnamed."""

import re
from pathlib import Path

from tingfeng.files.columns import Layout, plain
from tingfeng.files.delimited import delimited_grid, loose_cells
from tingfeng.files.grids import HEADER_WITHIN, grid_records
from tingfeng.files.json_records import json_document, json_lines
from tingfeng.files.plain_text import FASTTEXT_LABEL, class_folders, fasttext_lines, text_lines
from tingfeng.files.rows import Rows, Skipped
from tingfeng.files.source import Source
from tingfeng.files.workbooks import SIGNATURES, workbook_grid

_JSON_DOCUMENT = re.compile(r'\s*(\[\s*(\{\s*"|"|\]\s*$|$)|\{[ \t\r]*\n)')
_JSON_LINE = re.compile(r'\s*\[?\{\s*"')


def recognise(origin: Source | Path, layout: Layout, skipped: Skipped) -> tuple[str, Rows]:
    """The format's name, and the rows."""
    if isinstance(origin, Path):
        skipped.unit = "file"
        return "a folder per class", class_folders(origin, layout.encoding, skipped)
    if origin.first_bytes.startswith(SIGNATURES):
        skipped.unit = "row"
        sheet, grid = workbook_grid(origin, layout)
        return f"sheet {sheet!r}", grid_records(grid, origin.name, layout, skipped)

    suffix, top = Path(origin.name).suffix.lower(), origin.head.strip().splitlines()[:HEADER_WITHIN] or [""]
    named_a_table = suffix in (".csv", ".tsv")
    if suffix == ".json" or _JSON_DOCUMENT.match(origin.head):
        skipped.unit = "record"
        kind, rows = "JSON", json_document(origin, skipped)
    elif suffix in (".jsonl", ".ndjson") or any(map(_JSON_LINE.match, top[: 1 if named_a_table else 2])):
        kind, rows = "JSON Lines", json_lines(origin, skipped)
    elif FASTTEXT_LABEL.search(top[0]):
        kind, rows = "fastText", fasttext_lines(origin, skipped)
    elif named_a_table or layout.needs_labels or layout.text_column or _has_header(top, layout):
        kind, rows = "table", grid_records(delimited_grid(origin, layout), origin.name, layout, skipped)
    else:
        kind, rows = "a text per line", text_lines(origin, skipped)
    return f"{kind}, {origin.encoding}", rows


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

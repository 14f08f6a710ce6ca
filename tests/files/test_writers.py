import csv
import errno
import json

import openpyxl
import pytest

from tingfeng.errors import TingfengError
from tingfeng.files.batches import FileBatch
from tingfeng.files.writing import excel
from tingfeng.files.writing.results import open_writer

FORMULAS = [
    "=1+1",
    "+cmd|' /C calc'!A0",
    "-2+3",
    "@SUM(A1)",
    "{=1+1}",
    "<r><t>a</t></r>",
    "https://example.com",
]
LONG_ID = 1234567890123456789


def write(path, *batches):
    with open_writer(path) as write_batch:
        for records in batches:
            write_batch(
                FileBatch(range(len(records)), records, [""] * len(records)),
                {"label": ["positive"] * len(records)},
            )
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_json_lines_keep_the_record_digit_for_digit(tmp_path):
    record = {"id": LONG_ID, "text": "好", "label": "theirs"}
    line = json.loads(write(tmp_path / "a.jsonl", [record]).read_bytes())
    assert line == {"id": LONG_ID, "label": "positive", "input": record}


def test_csv_has_a_byte_order_mark_and_no_formula(tmp_path):
    path = write(tmp_path / "a.csv", [{"=name": text} for text in [*FORMULAS[:4], "-1", "好\n吃"]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in csv_rows(path)] == [
        *(f"'{text}" for text in ["=name", *FORMULAS[:4]]),
        "-1",
        "好\n吃",
    ]


def test_a_workbook_keeps_texts_and_long_ids_as_text(tmp_path):
    path = write(tmp_path / "a.xlsx", [{"text": text} for text in [*FORMULAS, LONG_ID]])
    cells = [row[0] for row in openpyxl.load_workbook(path).active.iter_rows(min_row=2)]
    assert [cell.value for cell in cells] == [*FORMULAS, str(LONG_ID)]
    assert {cell.data_type for cell in cells} <= {"s", "inlineStr"}


def test_no_original_column_is_lost_or_overwritten(tmp_path):
    path = write(tmp_path / "a.csv", [{"text": "a", "Label": "x"}], [{"text": "b", "late": {"k": [1]}}])
    assert csv_rows(path) == [
        ["text", "Label", "late", "tingfeng_label"],
        ["a", "x", "", "positive"],
        ["b", "", '{"k":[1]}', "positive"],
    ]


@pytest.mark.parametrize(
    ("records", "message"), [([{"text": "长" * 40_000}], "cell holds"), ([{}] * 3, "2 rows")]
)
def test_what_excel_cannot_hold_is_refused_and_the_old_file_kept(tmp_path, monkeypatch, records, message):
    monkeypatch.setattr(excel, "MAX_ROWS", 2)
    path = tmp_path / "a.xlsx"
    path.write_text("before")
    with pytest.raises(TingfengError, match=message):
        write(path, records)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


@pytest.mark.parametrize(("name", "message"), [("a.pdf", "must end in"), ("nowhere/a.csv", "Cannot write")])
def test_an_impossible_output_is_refused(tmp_path, name, message):
    with pytest.raises(TingfengError, match=message):
        write(tmp_path / name)


def test_a_full_disk_under_a_workbook_is_an_error_and_leaves_nothing(tmp_path, monkeypatch):
    def no_space(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.workbook.ZipFile", no_space)
    with pytest.raises(TingfengError, match="No space left"):
        write(tmp_path / "a.xlsx", [{"text": "好"}])
    assert not list(tmp_path.iterdir())

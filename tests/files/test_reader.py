import csv
import gzip
import io
import json
import random

import openpyxl
import pytest

from tingfeng.errors import TingfengError
from tingfeng.files import text_input
from tingfeng.files.columns import Layout
from tingfeng.files.labelled import read_labelled
from tingfeng.files.reader import open_data_file
from tingfeng.files.word_lists import read_dictionary
from tingfeng.models.text.turns import render_turns

ROWS = [("送餐太慢了, 饭都凉了", "0"), ('他说"很好吃"', "1"), ("NA", "0"), ("包装不错，下次还来", "1")]
CSV = 'text,label\n"送餐太慢了, 饭都凉了",0\n"他说""很好吃""",1\nNA,0\n包装不错，下次还来,1\n'
TSV = "".join(f"{label}\t{text}\n" for text, label in [("text_a", "label"), *ROWS])
RECORDS = [{"text": text, "label": int(label)} for text, label in ROWS]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, **layout):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        layout = Layout(**{"task": "sentiment", "needs_labels": True} | layout)
        with open_data_file(path, layout) as file:
            return read_labelled(file)

    return read


def pairs(data):
    return list(zip(data.texts, data.labels, strict=True))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


SPELLINGS_OF_ONE_TABLE = {
    "plain.csv": CSV,
    "gbk.csv": CSV.encode("gbk"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf-16.txt": TSV.encode("utf-16"),
    "utf-16-without-bom.csv": CSV.encode("utf-16-le"),
    "crlf.CSV": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": "".join(f"{text};{label}\n" for text, label in [(" TEXT ", "Label"), *ROWS]),
    "chinese.csv": CSV.replace("text,label", "评论,标签"),
    "traditional.csv": CSV.replace("text,label", "評論內容,標籤"),
    "title.csv": "评论\nExported 2026-01-05, by the shop\n\n" + CSV,
    "blank-rows.csv": CSV.replace("NA", "\n , \nNA") + ",\n,\n",
    "joined.csv": "\ufeff" + CSV.replace("NA", "\ufefftext,label\nNA"),
    "label-first.tsv": TSV,
    "really-tsv.xls": TSV,
    "lines.jsonl": JSON_LINES,
    "lines.json": JSON_LINES,
    "no-suffix": JSON_LINES.encode("utf-8-sig"),
    "list.json": json.dumps(RECORDS),
    "list.jsonl": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"total": 4, "data": RECORDS}),
    "reply.json": json.dumps({"message": "ok", "items": [], "data": RECORDS}),
    "pages.json": json.dumps({"rows": RECORDS[:1]}) + json.dumps({"rows": RECORDS[1:]}),
    "fasttext.train": "".join(f"__label__{label} {text}\n" for text, label in ROWS),
    "label-last.txt": "".join(f"{text}\t__label__{label}\n" for text, label in ROWS),
    "book.xlsx": workbook(
        notes=[["Comments"], ["exported by the shop"]],
        data=[["一月评论"], [], [None, "内容", "类别"], *([None, text, int(label)] for text, label in ROWS)],
    ),
}


@pytest.mark.parametrize("name", SPELLINGS_OF_ONE_TABLE)
def test_every_way_of_saving_a_table_reads_the_same(read, name):
    assert pairs(read(name, SPELLINGS_OF_ONE_TABLE[name])) == ROWS


@pytest.mark.parametrize("seed", range(40))
def test_whatever_a_standard_writer_wrote_is_read_back(read, monkeypatch, seed):
    monkeypatch.setattr(text_input, "_PIECE_BYTES", 101)
    rng = random.Random(seed)
    pieces = [*"好差慢a,;\t|\"'\\\n😀[]{}", " so ", "null"]
    rows = [("x" + "".join(rng.choices(pieces, k=rng.randrange(12))), rng.choice("ab")) for _ in range(60)]
    table, delimiter = io.StringIO(), rng.choice(",;\t|")
    if delimiter == "\t":  # A cell whose lines each have a row's tabs cannot be told from several rows.
        rows = [(text.replace("\t", "") if "\n" in text else text, label) for text, label in rows]
    csv.writer(table, delimiter=delimiter).writerows([("text", "label"), *rows])
    records = [{"text": text, "label": label} for text, label in rows]
    document = json.dumps(records, ensure_ascii=seed % 2, indent=rng.choice([None, 1]))
    assert pairs(read("a.csv", table.getvalue(), encoding="utf-8")) == rows
    assert pairs(read("a.json", document, encoding="utf-8")) == rows


def test_a_stray_quote_does_not_swallow_the_next_rows(read):
    data = read("a.tsv", 'label\ttext\n1\t"Fresh" fish\n0\t"never closed\n1\tfine\n')
    assert data.texts == ['"Fresh" fish', '"never closed', "fine"]
    assert data.places == [2, 3, 4]


@pytest.mark.parametrize("header", ["label\ttext", "text\tlabel"])
def test_quotes_on_different_rows_of_a_tsv_are_no_pair(read, header):
    texts = ['"Fresh, they said', "fine", 'a pizza of 12"']
    lines = [header.replace("label", "1").replace("text", text) for text in texts]
    data = read("a.tsv", "\n".join([header, *lines]))
    assert (data.texts, data.places) == (texts, [2, 3, 4])


def test_what_an_open_quote_leaves_of_a_row_is_reported(read):
    data = read("a.csv", 'text,label\n"cut short\nfine,1\n')
    assert (data.texts, data.file.skipped.unreadable) == (["fine"], 1)


def test_skipped_rows_are_counted_with_their_lines(read):
    data = read("a.csv", 'January\ntext,label\n"two\nlines",1\n\nslow, cold,0\nfine,1\n')
    assert data.places == [3, 7]
    assert list(data.file.skipped.places.values()) == [[1], [5], [6]]
    assert data.file.skipped.unreadable == 1
    assert "Skipped 1 (blank): line 5" in data.file.skipped.describe()


def test_rows_of_a_sheet_have_the_numbers_that_excel_shows(read):
    data = read(
        "a.xlsx", workbook(data=[[], [], [None, "text", "label"], [None, 666, 1.0], [], [None, "b", 0]])
    )
    assert (pairs(data), data.places) == ([("666", "1"), ("b", "0")], [4, 6])


def test_bad_json_lines_are_counted_and_their_neighbours_read(read):
    deep = '{"text": "a", "x": ' + "[" * 300 + "]" * 300 + "}"
    lines = ['{"text": "cut \\ud83d", "label": NaN}', "{bad", "[]", '{"text": {}}', deep, "[" * 5000]
    data = read("a.jsonl", "\n".join([*lines, '{"text": null, "label": [1]}']))
    assert pairs(data) == [("cut \ufffd", None), ("", "1")]
    assert data.file.skipped.unreadable == 5


def test_a_dotted_name_reaches_a_list_of_turns(read):
    turns = [{"speaker": "客服", "text": "您好"}, {"speaker": "客户", "text": "查话费"}]
    data = read("a.jsonl", json.dumps({"call": {"said": turns}, "label": "x"}), text_column="call.said")
    assert data.texts == [render_turns(turns)]


def test_a_folder_per_class(read, tmp_path):
    for name, content in {
        "pos/1.txt": "味道很好\r\n".encode("gbk"),
        "neg/1.txt": b"bad",
        ".DS_Store": b"\0",
    }.items():
        (tmp_path / "d" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "d" / name).write_bytes(content)
    data = read("d")
    assert pairs(data) == [("bad", "neg"), ("味道很好", "pos")]
    assert data.file.skipped.places == {"hidden": [".DS_Store"]}
    with pytest.raises(TingfengError, match="no encoding 'klingon'"):
        read("d", encoding="klingon")


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Question, where is my card?\nb", ["Question, where is my card?", "b"]),
        ("a.txt", '[捂脸]太慢了\n"quoted", ok', ["[捂脸]太慢了", '"quoted", ok']),
        ("a.txt", "id,text\n1,slow\n", ["slow"]),
        ("a.csv", "text\nslow, and cold\n", ["slow, and cold"]),
        ("a.csv", "text\ncafé was “great”\n".encode("cp1252"), ["café was “great”"]),
        ("a.txt", "January\n\nid,text\n1,slow\n", ["slow"]),
        ("a.txt", '{bad\n{"text": "slow"}\n', ["slow"]),
        ("a.txt", "<p>很好</p>\n<荐书> 好书", ["<p>很好</p>", "<荐书> 好书"]),
        ("a.txt", "ok\n" * 100_000 + "太差了", ["ok"] * 100_000 + ["太差了"]),
        (
            "a.txt",
            ("where is my new card\n" * 9 + "太差了").encode("gbk"),
            ["where is my new card"] * 9 + ["太差了"],
        ),
        (
            "a.txt",
            "花了".encode("gbk") + b"\x80" + "50，太贵\n".encode("gbk") + b"\x805",
            ["花了€50，太贵", "€5"],
        ),
        ("a.txt", "well………so slow".encode("cp1252"), ["well………so slow"]),
        ("a.txt", "這家飯店的服務很差".encode("big5"), ["這家飯店的服務很差"]),
        ("a.csv", "id,用户昵称,微博正文,评论数\n1,网友,好,2\n", ["好"]),
        ("a.csv", "note_id,title,desc\nn0,周末,好\n", ["好"]),
        (
            "a.json",
            '[{"id":1,"content":"太差了","items":[]},{"id":2,"content":"很好吃"}]',
            ["太差了", "很好吃"],
        ),
        ("a.json", '{"content":"太差了","items":[{"text":"sku"}]}', ["太差了"]),
        ("a.json", '{"message":"太差了","items":["sku"]}', ["太差了"]),
        ("a.json", '{"data":["太差了"]}', ["太差了"]),
        ("a.csv", "", []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_unlabelled_files(read, name, content, texts):
    assert read(name, content, task=None, needs_labels=False).texts == texts


def test_a_table_without_a_header_is_read_by_number(read):
    data = read("a.tsv", "1\tgood, really\n0\tbad\n", text_column="2", label_column="1")
    assert pairs(data) == [("good, really", "1"), ("bad", "0")]


def test_the_task_decides_between_label_columns(read):
    content = "text,sentiment,intent,rating\na,pos,billing,5\n"
    assert read("a.csv", content).labels == ["pos"]
    assert read("a.csv", content, task="intent").labels == ["billing"]


TWO_SHEETS = workbook(train=[["text", "label"], ["a", 1]], test=[["text", "label"], ["b", 0]])


def test_a_sheet_can_be_chosen(read):
    assert read("a.xlsx", TWO_SHEETS, sheet="test").texts == ["b"]


REFUSALS = {
    "unknown.csv": ("said,kind\nhello,question\nb,c\n", "'said', 'kind'.*--text-column and --label-column"),
    "two-texts.csv": ("content,评论,label\na,b,1\n", "several columns that could be the text"),
    "no-header.csv": ("slow,0\n", "--text-column"),
    "multi.txt": ("__label__a one\n__label__a __label__b two\n", "line 2 has several labels"),
    "sheets.xlsx": (TWO_SHEETS, "'train', 'test'.*--sheet"),
    "cut.xlsx": (TWO_SHEETS[:2000], "cannot be opened as a workbook"),
    "cut.json": (json.dumps(RECORDS)[:-1], "cut short"),
    "broken.json": ('[\n{"text": "a", "label": 1},\n{"text": oops}\n]', "line 3 is not valid JSON"),
    "damaged.csv": (CSV.encode() * 4000 + b"\xff,1\n", "line 20,001 is not utf-8.*--encoding"),
    "damaged-gbk.csv": (CSV.encode("gbk") + b"\xcc,1\n", "line 6 is not gb18030.*--encoding"),
    "damaged-utf-8.csv": ("text,label\nso slow 太差了,0\n".encode() + b"\xe5,1\n", "line 3 is not utf-8"),
    "gbk-after-ascii.csv": (b"text,label\n" + b"ok,1\n" * 60_000 + "差,0".encode("gbk"), "60,002.*gbk"),
    "html.xls": ("<div><TABLE><tr><td>text</td></tr>\n<tr><td>好</td></tr>", "markup.*save it as .xlsx"),
    "spreadsheet-ml.xls": ('\ufeff<?xml version="1.0"?>\n<Workbook>', "markup"),
    "web-archive.xls": ("MIME-Version: 1.0\nX-Document-Type: Workbook\n", "markup"),
    "packed.csv": (gzip.compress(CSV.encode() * 9, mtime=0), "neither text nor a workbook.*unpack"),
    "parquet": (b"PAR1\x15\x04\x15\xa0\x00\x15\x00", "neither text nor a workbook"),
    "two-lists.json": (json.dumps({"data": RECORDS, "rows": RECORDS}), "several keys: 'data', 'rows'"),
    "long.jsonl": (b"x" * 16_300_000, "line 1 is longer than the limit"),
    "missing.csv": (None, "Cannot read .*No such file"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(read, name):
    content, message = REFUSALS[name]
    with pytest.raises(TingfengError, match=message):
        read(name, content)


@pytest.mark.parametrize("encoding", ["gbk", "cp936", "gb2312", "gb18030"])
def test_windows_euro_sign_is_read_under_every_name_of_gbk(read, encoding):
    assert read("a.csv", b"text,label\n\x80\x805,1\n", encoding=encoding).texts == ["€€5"]


def test_a_dictionary_loses_its_frequencies_and_parts_of_speech(tmp_path):
    (tmp_path / "words").write_bytes("云计算 5 n\n\n凱特琳 nz\napple pay\n".encode("gbk"))
    assert read_dictionary(tmp_path / "words") == ["云计算", "凱特琳", "apple pay"]


def test_the_encoding_can_be_named(read):
    assert read("a.csv", "text,label\nхорошо,1\n".encode("cp1251"), encoding="cp1251").texts == ["хорошо"]
    with pytest.raises(TingfengError, match="no encoding 'klingon'"):
        read("a.csv", encoding="klingon")

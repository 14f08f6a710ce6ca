"""What holds for any JSON: no row vanishes, and `classify` and the worker read a record alike."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tingfeng
from tests.support.routes import BLAME, PRAISE, RunningRoute
from tingfeng.cli.classify import classify
from tingfeng.errors import TingfengError
from tingfeng.files import text_input
from tingfeng.files.columns import ColumnError, Layout
from tingfeng.files.reader import DataFile

quickly = settings(max_examples=100, derandomize=True, deadline=None, database=None)

KEYS = st.sampled_from(["text", "id", "content", "data", "items", "0", "data.0", "0.text", "speaker"])
TEXTS = st.sampled_from([PRAISE, BLAME, '\ufeff好\n\t"\\', "cut \ud83d", "NaN]", ""]) | st.text(max_size=5)
TURNS = st.lists(st.fixed_dictionaries({"speaker": st.sampled_from(["客服", "客户", 0]), "text": TEXTS}))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | TURNS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4) | inner.map(json.dumps)
    ),
    max_leaves=6,
)


def as_bytes(value, **options):
    return json.dumps(value, **options).encode(errors="surrogatepass")


@quickly
@given(
    rows=st.lists(VALUES | st.dictionaries(KEYS, VALUES, max_size=4), max_size=6),
    name=st.sampled_from(["list.json", "wrapped.json", "lines.jsonl"]),
    options=st.fixed_dictionaries({"ensure_ascii": st.booleans(), "indent": st.sampled_from([None, 1])}),
    text_column=st.sampled_from([None, "content"]),
    piece_bytes=st.sampled_from([23, 1 << 18]),
)
def test_every_row_is_read_or_reported(rows, name, options, text_column, piece_bytes):
    rows = [{"content": "好", "items": ["a", "b"]}, *rows]
    if name == "lines.jsonl":
        content = b"\n".join(as_bytes(row, ensure_ascii=options["ensure_ascii"]) for row in rows)
    else:
        content = as_bytes({"rows": rows} if name == "wrapped.json" else rows, **options)
    with patch.object(text_input, "_PIECE_BYTES", piece_bytes):
        try:
            file = DataFile(
                name, text_input.TextInput(io.BytesIO(content), name, "utf-8"), Layout(text_column)
            )
        except ColumnError as error:
            refusal = str(error)
        else:
            read = [place for batch in file for place in batch.places]
            skipped = [place for places in file.skipped.places.values() for place in places]
            assert sorted(read + skipped) == list(range(1, len(rows) + 1))
            assert read[0] == 1
            return
    assert "several columns that could be the text" in refusal


@st.composite
def records(draw, path):
    """Mostly with a text at `path`, in any of the ways of getting there, and sometimes damaged."""
    value = draw(TEXTS | TURNS | VALUES)
    steps = path.split(".")
    while steps:
        cut = draw(st.integers(0, len(steps) - 1))
        key, steps = ".".join(steps[cut:]), steps[:cut]
        others = draw(st.dictionaries(KEYS, VALUES, max_size=2))
        value = [value] if key == "0" and draw(st.booleans()) else others | {key: value}
        value = json.dumps(value) if steps and draw(st.booleans()) else value
    line = bytearray(as_bytes(value, ensure_ascii=draw(st.booleans())))
    damage = [b"\xff", b"\xcc\xab", b'"', b"\t", b",", b"}", b"\\", b"\xef\xbb\xbf", b"9" * 400, b"[" * 300]
    if draw(st.integers(0, 3)) == 3:
        place = draw(st.integers(0, len(line)))
        line[place:place] = draw(st.sampled_from(damage))
    return bytes(line)


@pytest.fixture(scope="module")
def classify_lines(tmp_path_factory):
    path, model = tmp_path_factory.mktemp("lines") / "a.jsonl", tingfeng.load("starter:sentiment")

    def run(lines, text_column):
        path.write_bytes(b"\n".join(lines))
        with (
            patch("tingfeng.models.model.load", lambda name: model),
            patch("gc.set_threshold"),
            redirect_stdout(io.TextIOWrapper(io.BytesIO())),
            redirect_stderr(io.StringIO()),
        ):
            try:
                classify("model", path, text_column=text_column, id_column="id", encoding="utf-8")
                failed = False
            except TingfengError:
                failed = True
            return list(map(json.loads, sys.stdout.buffer.getvalue().splitlines())), failed

    return run


@pytest.fixture(scope="module", params=["text", "data.0.text"])
def route(request):
    return RunningRoute(text_field=request.param)


@quickly
@given(data=st.data())
def test_classify_and_the_worker_agree_on_every_record(classify_lines, route, data):
    path = route.route.config.text_field
    lines = [as_bytes({"id": 1, path: PRAISE}), *data.draw(st.lists(records(path), min_size=1, max_size=4))]
    results, failed = classify_lines(lines, path)
    published = route.send(*lines)

    shared = ("id", "status", "label", "confidence", "stage", "input")
    assert [[result[key] for key in shared] for result in results] == [
        [result[key] for key in shared] for result in published.results
    ]
    dead_letters = published.records("out.dead")
    assert (len(results) + len(dead_letters), failed) == (len(lines), bool(dead_letters))

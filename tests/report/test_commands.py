import json

import pytest

from tests.support.routes import BLAME, PRAISE

ROWS = [(PRAISE, "好评"), (BLAME, "差评"), (BLAME + "！", "好评"), (PRAISE + "！", "好评")]


def test_json_is_alone_on_standard_output_even_with_a_report(command, write_rows, tmp_path):
    data = write_rows([*ROWS, ("", "好评")])
    done = command("evaluate", "starter:sentiment", data, "--json", "--threshold", 0, "--report", "r.html")
    figures = json.loads(done.out)

    assert (done.status, figures["rows"], figures["accuracy"], figures["threshold"]) == (0, 4, 0.75, 0)
    assert figures["macro_f1"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert figures["labels"]["negative"]["precision"] == 0.5
    assert "Skipped 1 (no text): line 5" in done.err
    assert "Skipped 1 (no text): line 5" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_summary_is_plain_text_and_names_missing_labels(command, write_rows, intents):
    intents.save("m.tingfeng")
    done = command("evaluate", "m.tingfeng", write_rows([("话费，账单", "账单"), ("投诉", "\x1b[2J[b]投诉")]))
    assert "accuracy            50.0%" in done.out
    assert "count as wrong:  [2J[b]投诉" in done.out
    assert "\x1b" not in done.out


def test_a_report_cannot_overwrite_the_data(command, write_rows):
    data = write_rows(ROWS)
    before = data.read_bytes()
    done = command("evaluate", "starter:sentiment", data, "--report", data)
    assert (done.status, data.read_bytes()) == (1, before)
    assert "ends in .html" in done.err


def test_a_report_in_a_missing_folder_is_an_error_that_names_it(command, write_rows):
    done = command("evaluate", "starter:sentiment", write_rows(ROWS), "--report", "nowhere/r.html")
    assert done.status == 1
    assert "Cannot write nowhere/r.html" in done.err


def test_inspect_prints_the_whole_card(command, sentiment):
    out, card = command("inspect", "starter:sentiment").out, sentiment.card
    facts = [sentiment.name, *card.sources, *card.settings.values(), f"{card.rows['neutral']:,}"]
    shares = [card.validation["accuracy"], *card.expected_rejects.values()]
    assert [fact for fact in (*facts, *(f"{share:.1%}" for share in shares)) if fact not in out] == []


def test_inspect_shows_spellings_and_a_missing_gate(command, write_rows, tmp_path):
    rows = [(f"{text}{n}", stars) for n in range(6) for text, stars in ((PRAISE, 5), (BLAME, 1), ("一般", 3))]
    command("train", "sentiment", write_rows(rows), "-o", "m", "--label-map", "1=negative,3=,5=positive")
    lines = [" ".join(line.split()) for line in command("inspect", "m").out.splitlines()]
    card = json.loads(command("inspect", "m", "--json").out)

    assert {"gate none", "positive 6 '5'", "Left out by the label map: '3'"} <= set(lines)
    assert (card["gate"], card["labels"], card["spellings"]["1"]) == (
        False,
        ["negative", "positive"],
        "negative",
    )
    assert card["bytes"] == (tmp_path / "m").stat().st_size

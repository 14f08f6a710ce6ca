import os
import subprocess
import sys

import pytest

import tingfeng

GOOD = ["很好吃", "非常满意", "速度很快", "味道不错", "值得推荐", "服务很好"]
BAD = ["太难吃", "非常失望", "速度太慢", "味道很差", "不会再来", "态度很差"]


def reviews(good, bad):
    things = ["这家店", "米饭", "外卖", "套餐"]
    return [(thing + text, good if text in GOOD else bad) for thing in things for text in GOOD + BAD]


def test_a_gbk_file_with_chinese_headers_trains_in_one_command(command, write_csv):
    data = write_csv("评论.csv", reviews("1.0", "0"), header=("评论", "标签"), encoding="gbk")
    outcome = command("train", "sentiment", data, "-o", "my.tingfeng")
    assert outcome.status == 0
    for expected in ("'1.0'", "accuracy", "gate", "tingfeng classify my.tingfeng"):
        assert expected in outcome.out
    model = tingfeng.load("my.tingfeng")
    assert model.card.spellings == {"0": "negative", "1.0": "positive"}
    assert list(model.card.sources) == ["评论.csv"]
    assert model.classify(["味道不错"])[0].label == "positive"


def test_stars_ask_for_a_map_and_the_model_keeps_it(command, write_csv):
    data = write_csv("a.csv", [*reviews(5, 1), ("还行", 3)], header=("review", "rating"))
    assert "--label-map" in command("train", "sentiment", data, "-o", "m").err
    outcome = command("train", "sentiment", data, "-o", "m", "--label-map", "1=neg,3=,5=pos")
    assert "Skipped 1 (left out by the label map): line 50" in outcome.err
    assert "on 48 labelled rows" in command("compare", "m", "m", data).out


def test_the_data_check_gives_line_numbers(command, write_csv, calls):
    first = calls[0][0]
    data = write_csv(
        "a.csv", [*calls, (f"{first}！", "BILL"), (first, "fault"), ("", "bill"), ("投诉", "rare")]
    )
    test = write_csv("test.csv", [calls[1]])
    outcome = command("train", "intent", data, "-o", "m", "--test", test)
    assert "Skipped 1 (no text): line 94" in outcome.err
    for expected in (
        "under 10 rows: rare",
        "Duplicates: 1, at a.csv line 92",
        "bill / fault: a.csv lines 2, 92, 93",
        "test data: 1, at a.csv line 3",
        "tingfeng evaluate m test.csv",
    ):
        assert expected in outcome.out


def test_files_that_disagree_about_zero_are_refused(command, write_csv):
    two, three = write_csv("2.csv", reviews(1, 0)), write_csv("3.csv", reviews(1, -1))
    assert "0 looks negative in 2.csv" in command("train", "sentiment", two, three, "-o", "m").err


@pytest.mark.parametrize(("output", "message"), [("a.csv", "is a data file"), ("nowhere/m", "Cannot write")])
def test_a_bad_output_is_refused_before_training(command, write_csv, calls, output, message):
    outcome = command("train", "intent", write_csv("a.csv", calls), "-o", output)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_a_word_list_is_not_written_over(command, write_csv, calls):
    words = write_csv("words.txt", [])
    outcome = command("train", "intent", write_csv("a.csv", calls), "--words", words, "-o", words)
    assert "would be destroyed" in outcome.err


def test_an_ascii_locale_gives_a_model(write_csv, tmp_path):
    data = write_csv("评论.csv", reviews("赞", "踩"), header=("说的话", "标签"))
    options = ["--text-column", "说的话", "--label-map", "赞=pos，踩=neg", "-o", "m"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [sys.executable, "-m", "tingfeng", "train", "sentiment", data, *options]
    subprocess.run(arguments, env=ascii_only, cwd=tmp_path, check=True)
    assert list(tingfeng.load(tmp_path / "m").card.sources) == ["评论.csv"]

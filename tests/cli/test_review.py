import shlex
from pathlib import Path

import openpyxl

import tingfeng
from tingfeng.trainer.evaluation import review


def sheet_rows(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_picks_are_unsure_varied_and_new(command, calls_model, calls, write_csv):
    orders = [f"我的快递{number}还没有送到你们到底管不管" for number in range(20)]
    texts = [*orders, orders[0] + "啊", "=天气怎么样", "查一下话费", "宽带断网了", "今天星期几", " "]
    pool = write_csv("pool.csv", zip(texts), header=["text"])
    done = write_csv("done.csv", [("今天星期几？", "other")])
    assert command("review", calls_model, pool, "--count", 2, "--exclude", done).status == 0
    assert sorted(row["text"][:4] for row in sheet_rows("review.xlsx")) == ["=天气怎", "我的快递"]

    book = openpyxl.load_workbook("review.xlsx")
    assert book.active.data_validations.dataValidation[0].formula1 == "labels!$A$1:$A$3"
    assert {label for (label,) in book["labels"].values} == {label for _, label in calls}
    assert "never overwritten" in command("review", calls_model, pool).err


def test_a_bounded_shortlist_keeps_the_least_certain(calls_model, calls, monkeypatch):
    model, texts = tingfeng.load(calls_model), [text for text, _ in calls] + ["今天天气怎么样"]
    monkeypatch.setattr(review, "SHORTLIST", 3)
    picks = review.worth_labelling(model, [([text], ["source"]) for text in texts], 1)
    assert [pick.text for pick in picks] == ["今天天气怎么样"]


def test_training_uses_only_confirmed_and_corrected_rows(command, calls_model, calls, write_csv):
    Path("pool.txt").write_text("快递没到\n天气怎么样\n换一张卡\n", encoding="utf-8")
    command("review", calls_model, "pool.txt")
    book = openpyxl.load_workbook("review.xlsx")
    book.active["C2"], book.active["B3"] = "是", "other"
    book.save("review.xlsx")
    outcome = command("train", "intent", write_csv("a.csv", calls), "review.xlsx", "-o", "m")
    assert "Skipped 1 (neither confirmed nor corrected): row 4" in outcome.err
    assert "92 examples, 4 labels" in outcome.out


def test_a_wrong_label_is_found_and_its_correction_replaces_it(command, calls_model, calls, write_csv):
    data = write_csv("a.csv", [(calls[0][0], "fault"), *calls[1:]])
    command("review", calls_model, data, "--wrong-labels")
    found = sheet_rows("review.xlsx")[0]
    assert (found["label"], found["label_in_data"], found["source"]) == ("bill", "fault", "a.csv line 2")

    book = openpyxl.load_workbook("review.xlsx")
    book.active["C2"] = "yes"
    book.save("review.xlsx")
    outcome = command("train", "intent", data, "review.xlsx", "-o", "m")
    assert "Skipped 1 (replaced by a reviewed row): line 2" in outcome.err
    assert "No rare labels, duplicates or conflicting labels" in outcome.out


def retraining_commands(outcome):
    return [shlex.split(line)[1:] for line in outcome.out.splitlines() if "tingfeng train" in line]


def test_the_hint_adapts_a_model_whose_data_the_user_lacks(command, calls_model):
    Path("pool.txt").write_text("送餐太慢了\n味道很好\n还是很难吃\n非常满意\n", encoding="utf-8")
    [hint] = retraining_commands(command("review", "starter:sentiment", "pool.txt"))
    assert hint == ["train", "sentiment", "review.xlsx", "--with", "starter:sentiment", "-o", "new.tingfeng"]

    book = openpyxl.load_workbook("review.xlsx")
    for row in range(2, 6):
        book.active[f"C{row}"] = "yes"
    book.save("review.xlsx")
    assert command(*hint).status == 0
    [hint] = retraining_commands(command("review", "new.tingfeng", "pool.txt", "-o", "second.xlsx"))
    assert hint[2:5] == ["second.xlsx", "--with", "new.tingfeng"]

    with_data, without = retraining_commands(command("review", calls_model, "pool.txt", "-o", "third.xlsx"))
    assert (with_data[2], without[3:5]) == ("YOUR_DATA", ["--with", str(calls_model)])

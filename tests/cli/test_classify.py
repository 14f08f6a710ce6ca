import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest


def test_texts_come_out_as_json_lines(command, calls_model):
    out = command("classify", calls_model, "--text", "查一下话费", "--text", " ", "--explain").out
    first, second = map(json.loads, out.splitlines())
    assert first.keys() == {"id", "status", "label", "confidence", "stage", "model", "input", "evidence"}
    assert (first["label"], first["input"]) == ("bill", {"text": "查一下话费"})
    assert first["evidence"]["phrases"]
    assert (second["status"], second["label"]) == ("empty", None)


def test_an_unreadable_row_fails_the_command_after_the_others_are_done(command, calls_model, monkeypatch):
    lines = '{"id": 7, "text": "宽带断网了"}\n{bad\n{"text": [{"speaker": "客户", "text": "取消套餐"}]}\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    outcome = command("classify", calls_model)
    results = [json.loads(line) for line in outcome.out.splitlines()]
    assert [(result["id"], result["label"]) for result in results] == [(7, "fault"), (None, "cancel")]
    assert outcome.status == 1
    assert "(not valid JSON): line 2" in outcome.err


def test_a_workbook_keeps_the_original_columns(command, calls_model, write_csv):
    data = write_csv("a.csv", [("007", "=查话费")], header=("工号", "内容"))
    assert (
        command("classify", calls_model, data, "-o", "out.xlsx", "--threshold", "1", "--explain").status == 0
    )
    header, row = openpyxl.load_workbook("out.xlsx").active.values
    assert header[:4] == ("工号", "内容", "status", "label")
    assert (row[:2], row[3]) == (("007", "=查话费"), "bill")


def test_a_terminal_gets_colours_and_none_of_the_texts_control_codes(command, calls_model, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = command("classify", calls_model, "--explain", "--text", "\x1b]0;title\x07[red]查一下话费\x9b2J").out
    assert "\x1b[1;36m" in out
    assert "[red]" in out
    assert not any(code in out for code in ("\x1b]", "\x07", "\x9b"))


def test_a_pipe_is_answered_line_by_line_and_may_be_closed(calls_model):
    arguments = [sys.executable, "-m", "tingfeng", "classify", calls_model]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(arguments, bufsize=0, **pipes) as process:
        process.stdin.write("宽带断网了\n".encode())
        assert json.loads(process.stdout.readline())["label"] == "fault"
        process.stdout.close()
        process.stdin.write(b"one more\n")
        assert process.wait(60) == 0
        assert b"Error" not in process.stderr.read()


def test_a_file_and_texts_together_are_refused(command, calls_model):
    Path("a.txt").write_text("x")
    assert "not both" in command("classify", calls_model, "a.txt", "--text", "y").err


@pytest.mark.parametrize("output", ["a.csv", "folder/../a.csv", "link.csv"])
def test_the_input_is_never_written_over(command, calls_model, write_csv, output):
    before = Path(write_csv("a.csv", [("查话费", "bill")])).read_bytes()
    Path("folder").mkdir()
    os.link("a.csv", "link.csv")
    assert "would be destroyed" in command("classify", calls_model, "a.csv", "-o", output).err
    assert Path("a.csv").read_bytes() == before


def test_nor_is_a_redirected_input(command, calls_model, write_csv, monkeypatch):
    with Path(write_csv("a.csv", [("查话费", "bill")])).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "would be destroyed" in command("classify", calls_model, "-o", "a.csv").err


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("ID,評論內容\n7,查话费\n", []),
        ("user_id,note_id,desc\nu,7,查话费\n", []),
        ("单号,id,text\n7,8,查话费\n", ["--id-column", "单号"]),
        ('{"a":"{\\"n\\":\\n\\"7\\"}","text":"查话费"}', ["--id-column", "a.n"]),
        ('[\n{\n"Id": "7",\n"text": "查话费"\n}\n]', []),
    ],
)
def test_the_id_is_found_by_its_usual_names_or_as_asked(command, calls_model, content, options):
    Path("data").write_text(content, encoding="utf-8")
    [line] = command("classify", calls_model, "data", *options).out.splitlines()
    assert (json.loads(line)["id"], json.loads(line)["label"]) == ("7", "bill")

import csv
import itertools
import sys
from dataclasses import dataclass

import pytest

import tingfeng
from tingfeng.cli import main

_OPENINGS = ["你好", "请问", "麻烦", "喂", "那个", "我想"]
_REQUESTS = {
    "bill": ["查一下话费", "话费还剩多少", "看看这个月账单", "账单怎么扣的话费", "话费余额是多少"],
    "fault": ["宽带断网了", "家里宽带上不了网", "网络故障修一下", "断网要报修", "宽带坏了没有网络"],
    "cancel": ["取消这个套餐", "把彩铃退订", "退订流量套餐", "取消彩铃业务", "不用了取消退订"],
}


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def calls():
    """Ninety model-written requests and their intents."""
    return [
        (f"{opening}{request}", label)
        for label, requests in _REQUESTS.items()
        for opening, request in itertools.product(_OPENINGS, requests)
    ]


@pytest.fixture(scope="session")
def calls_model(calls, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "calls.tingfeng"
    tingfeng.train(*zip(*calls, strict=True), task="intent").save(path)
    return path


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows, header=("text", "label"), encoding="utf-8"):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return name

    return write


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `tingfeng` in this process, in an empty folder. An error's message is at the end of `err`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tingfeng", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        code = ending.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code or 0, out, err)

    return run

import json
import random

import pytest

import tingfeng
from tests.cli.conftest import command  # noqa: F401

_WORDS = {
    "账单": ["话费", "账单", "余额", "扣费", "发票"],
    "故障": ["断网", "宽带", "信号", "报修", "掉线"],
    "退订": ["取消", "退订", "彩铃", "销户", "不要"],
    "sim_card": ["补卡", "换卡", "挂失", "丢了", "卡槽"],
    "漫游": ["出国", "漫游", "国际", "境外", "香港"],
}


def _noisy_requests(count, seed):
    """Each word is of the request's own intent only half the time, so that a model makes errors."""
    rng, intents = random.Random(seed), list(_WORDS)
    labels = rng.choices(intents, weights=[5, 4, 3, 2, 1], k=count)
    texts = [
        "，".join(rng.choice(_WORDS[rng.choice([label, rng.choice(intents)])]) for _ in range(4))
        for label in labels
    ]
    return texts, labels


@pytest.fixture(scope="session")
def intents():
    return tingfeng.train(*_noisy_requests(300, seed=0), task="intent")


@pytest.fixture(scope="session")
def requests():
    return _noisy_requests(400, seed=1)


@pytest.fixture(scope="session")
def sentiment():
    return tingfeng.load("starter:sentiment")


@pytest.fixture
def write_rows(tmp_path):
    def write(rows):
        path = tmp_path / "test.jsonl"
        path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows))
        return path

    return write

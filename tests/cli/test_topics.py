import json
import threading
from pathlib import Path

import openpyxl
import pytest

from tingfeng.worker.config.loading import load_config
from tingfeng.worker.embedded import embedded_broker
from tingfeng.worker.topics import Topics
from tingfeng.worker.worker import Worker

CONFIG = """
[kafka]
bootstrap_servers = "{address}"
[http]
listen = "127.0.0.1:0"

[[routes]]
name = "calls"
input = ["calls"]
output = "calls.labelled"
model = '{model}'
text_field = "call.said"

[[routes]]
name = "legacy"
input = ["legacy"]
output = "calls.labelled"
model = '{model}'
format = "text"
encoding = "gbk"
"""


@pytest.fixture
def config(command, calls_model):
    with embedded_broker() as address:
        Path("a.toml").write_text(CONFIG.format(address=address, model=calls_model))
        yield load_config("a.toml")


def test_a_file_goes_through_the_worker_and_into_a_review_sheet(command, config, write_csv):
    data = write_csv("a.csv", [("c1", "查一下话费"), ("c2", "天气怎么样")], header=("id", "内容"))
    assert "Sent 2 to calls" in command("send", "a.toml", data, "--route", "calls").err
    assert "Sent 1 to legacy" in command("send", "a.toml", "--text", "宽带断网了", "--route", "legacy").err
    worker = Worker(config)
    thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        lines = command("tail", "a.toml", "--count", 3).out.splitlines()
    finally:
        worker.stop()
        thread.join(60)
    results = {result["id"]: result for result in map(json.loads, lines)}
    assert results["c1"]["input"] == {"id": "c1", "call": {"said": "查一下话费"}}
    assert (results["c1"]["label"], results[None]["label"]) == ("bill", "fault")

    assert command("review", "a.toml", "--route", "calls").status == 0
    _, *rows = openpyxl.load_workbook("review.xlsx").active.values
    assert [row[0] for row in rows] == ["天气怎么样", "查一下话费"]
    assert rows[0][5] == results["c2"]["source"]
    with Topics(config.kafka) as topics:
        assert topics.cluster.committed(config.kafka.group, topics.spans("calls.labelled")) == {}


def test_sending_needs_one_route_and_texts_that_it_can_carry(command, config):
    assert "--route: calls, legacy" in command("send", "a.toml", "--text", "好").err
    assert "gbk, lacks" in command("send", "a.toml", "--text", "😀", "--route", "legacy").err

"""The worker and the topic tools on the embedded broker, which needs no Java and has no admin API."""

import json

import pytest

from tests.support.pipeline import comments
from tests.support.workers import WorkerThread, write_config
from tingfeng.errors import TingfengError
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.embedded import embedded_broker
from tingfeng.worker.topics import Topics


def test_records_go_in_and_results_come_out(client, tmp_path):
    with embedded_broker() as address:
        options = {"api_version": [2, 1]} if client == "kafka-python" else {}
        kafka = {"bootstrap_servers": address, "client": client, "options": options}
        route = {"name": "r", "input": ["in"], "output": "out", "model": "starter:sentiment"}
        config = write_config(tmp_path / "config.toml", {"kafka": kafka, "routes": [route]})
        with Topics(load_config(config).kafka) as topics:
            with topics.writer("in") as write:
                write([None] * 50, comments(50))
                with pytest.raises(TingfengError, match="larger than"):
                    write([None], [bytes(2 << 20)])
            worker, ids = WorkerThread(config), []
            for _, batch in zip(range(600), topics.follow(["out"], last=None), strict=False):
                ids += [json.loads(value)["id"] for value in batch.values] if batch else []
                if len(ids) == 50:
                    break
            assert worker.get("/nothing")[0] == 404
            worker.stop()
            assert sorted(ids) == list(range(50))
            assert (
                sum(each.offset for each in topics.cluster.committed("tingfeng", topics.spans("in")).values())
                == 50
            )

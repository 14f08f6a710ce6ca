"""A real Prometheus on loopback, with the files in deploy/prometheus. `apt-get install prometheus` has it."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.support.apache_kafka import free_ports
from tests.support.loopback import request
from tests.support.workers import until

DEPLOY = Path(__file__).parents[2] / "deploy"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@contextmanager
def prometheus(folder, target):
    """Yield `ask(endpoint, **parameters)`, for its HTTP API. Only the target and the pace are changed."""
    shutil.copytree(DEPLOY / "prometheus", folder, dirs_exist_ok=True)
    config = folder / "prometheus.yml"
    config.write_text(config.read_text().replace("15s", "500ms"))
    (folder / "targets.yml").write_text(json.dumps([{"targets": [target]}]))
    address = f"127.0.0.1:{free_ports(1)[0]}"

    def ask(endpoint, **parameters):
        status, body = request(f"http://{address}/api/v1/{endpoint}?{urlencode(parameters)}")
        assert status == 200, body
        return json.loads(body)["data"]

    def ready():
        assert process.poll() is None, (folder / "log").read_text()
        return "ready to receive" in (folder / "log").read_text()

    flags = [
        f"--config.file={config}",
        f"--storage.tsdb.path={folder}/data",
        f"--web.listen-address={address}",
    ]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([program("prometheus"), *flags], stderr=log) as process,
    ):
        try:
            until(ready)
            yield ask
        finally:
            process.kill()

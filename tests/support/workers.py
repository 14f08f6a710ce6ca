"""Workers for tests and benchmarks: their config files, their processes and their HTTP port."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tingfeng.errors import TingfengError
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.worker import Worker

_LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(condition, seconds=90):
    """Wait for `condition()` to be true, and return it."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.1)
    return outcome


def resident_megabytes(pid, field="VmRSS"):
    """Resident memory now, or at its peak for "VmHWM"."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def options_for(client, **options):
    """Options that both clients have, given with underscores, as this client spells them."""
    return {
        name.replace("_", "." if client == "confluent" else "_"): value for name, value in options.items()
    }


def write_config(path, tables):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(toml, value))}]"
        return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)

    tables = {"http": {"listen": "127.0.0.1:0"}} | tables
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in tables.items()), "utf-8")
    return path


class _Observed:
    def get(self, path):
        try:
            with _LOOPBACK.open(self.url + path, timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def ready(self):
        return self.get("/readyz")[0] == 200

    def health(self):
        return json.loads(self.get("/healthz")[1])

    def metric(self, name, **labels):
        """The values of the series that have these labels."""
        samples = (
            each
            for family in text_string_to_metric_families(self.get("/metrics")[1])
            for each in family.samples
        )
        return [each.value for each in samples if each.name == name and labels.items() <= each.labels.items()]


class WorkerThread(_Observed):
    def __init__(self, config, prepare=lambda worker: None):
        self.worker = Worker(load_config(config))
        prepare(self.worker)
        self.url = self.worker.http.url
        self._error = None
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        try:
            self.worker.run()
        except TingfengError as error:
            self._error = str(error)

    def is_running(self):
        return self._thread.is_alive()

    def error(self, seconds=60):
        """Wait for the worker to end by itself, and return what it said."""
        self._thread.join(seconds)
        assert not self._thread.is_alive(), "the worker is still running"
        return self._error

    def stop(self):
        self.worker.stop()
        assert self.error() is None

    def kill(self):
        self.worker.stop()
        self._thread.join(60)


class WorkerProcess(_Observed):
    def __init__(self, config, log, *arguments, module="tingfeng", wrapper=()):
        self._log = log
        with log.open("w") as file:
            command = [*wrapper, sys.executable, "-m", module, "run", config, *arguments]
            self.process = subprocess.Popen(command, stdout=file, stderr=file)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def url(self):
        def announced():
            found = re.search(r"(http://\S+)/metrics", self.log)
            assert found or self.process.poll() is None, self.log
            return found

        return until(announced, 180)[1]

    def megabytes(self, field="VmRSS"):
        return resident_megabytes(self.process.pid, field)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        assert self.process.wait(90) == 0, self.log

    def kill(self):
        self.process.kill()
        self.process.wait(90)

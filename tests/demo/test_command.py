"""`tingfeng demo` as a process: in a pipe, in a terminal, and when results do not come."""

import os
import pty
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from rich.cells import cell_len
from rich.text import Text

from tingfeng.cli.demo.traffic import samples

DEMO = [sys.executable, "-m", "tingfeng", "demo"]


def test_piped_it_ends_by_itself_even_with_its_port_taken():
    with socket.socket() as squatter:
        with suppress(OSError):  # Taken already, which does as well.
            squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            squatter.bind(("127.0.0.1", 9464))
            squatter.listen()
        done = subprocess.run([*DEMO, "--seconds", "2"], capture_output=True, encoding="utf-8", timeout=240)
    assert done.returncode == 0, done.stderr
    assert "\x1b" not in done.stdout
    assert re.search(r"Metrics http://127.0.0.1:\d+/metrics", done.stdout)
    lines = re.findall(r"^\S+ +[01]\.\d\d  [a-z]+ +(.*)", done.stdout, re.MULTILINE)
    for topic in ("comments", "calls"):
        read = int(re.search(rf"^{topic} +(\d+)", done.stdout, re.MULTILINE)[1])
        assert read > 0
        assert set(samples(topic)[:read]) <= set(lines)


def test_in_a_terminal_it_fits_80_by_24_and_stops_on_ctrl_c():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen([*DEMO, "--stay"], stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        written = b""
        try:
            while not re.search(rb"[01]\.\d\d  ", written):
                written += os.read(ours, 65536)
        finally:
            process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                written += chunk
    os.close(ours)
    assert process.returncode == 0
    assert written.rfind(b"\x1b[?25h") > written.rfind(b"\x1b[?25l"), "the cursor is left hidden"
    last_frame = Text.from_ansi(
        written.decode().rpartition("\x1b[2K")[2].replace("\r", "")
    ).plain.splitlines()
    assert last_frame[0].endswith("ended")
    assert len(last_frame) < 24
    assert max(map(cell_len, last_frame)) <= 80
    assert {"Page", "Kafka", "label", "route", "Rate", "Alerts"} <= {
        line.split(" ")[0] for line in last_frame
    }


def test_it_fails_when_results_do_not_arrive():
    losing_results = """
from tingfeng.cli import main
from tingfeng.cli.demo import traffic
from tingfeng.worker.records import Processed
from tingfeng.worker.routes.route import Route
Route.process = lambda route, batch: Processed([], [], lambda: None)
traffic.PATIENCE_SECONDS = 0.5
main()
"""
    command = [sys.executable, "-c", losing_results, "demo", "--seconds", "1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240)
    assert done.returncode == 1
    assert "Error: no result came for sample-1" in done.stderr
    assert "Traceback" not in done.stderr

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest


def test_the_version_is_the_installed_one(command):
    outcome = command("--version")
    assert (outcome.status, outcome.out) == (0, f"tingfeng {version('tingfeng')}\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize(
    "arguments", [["--version"], ["--help"], ["classify", "starter:sentiment", "--text", "很好"]]
)
def test_a_full_disk_on_standard_output_is_an_ordinary_error(arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "tingfeng", *arguments]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=240)
    assert ended.returncode == 1
    assert ended.stderr.splitlines()[-1].startswith("Error: ")
    assert "No space left on device" in ended.stderr
    assert "Traceback" not in ended.stderr

"""An environment for the tools that the benchmarks compare with, since their pins clash with Tingfeng's."""

import subprocess
import venv
from pathlib import Path

CACHE = Path(__file__).resolve().parents[1] / ".cache"
REQUIREMENTS = Path(__file__).with_name("peers-requirements.txt")


def peer_python() -> Path:
    """The environment's interpreter. It is made on first use, and again when the requirements change."""
    folder = CACHE / "peers"
    python, installed = folder / "bin" / "python", folder / REQUIREMENTS.name
    if not installed.exists() or installed.read_text() != REQUIREMENTS.read_text():
        print(f"Installing the peers into {folder}, once.", flush=True)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS], check=True)
        installed.write_text(REQUIREMENTS.read_text())
    return python

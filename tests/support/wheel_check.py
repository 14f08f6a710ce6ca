"""Build the wheel, install it in a new environment away from the checkout, and use it there."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

from tests.support.tiny_corpora import CHINESE

ROOT = Path(__file__).parents[2]
_WARNING = re.compile(r"\w*Warning: .*")
_USES = [
    "demo --seconds 2",
    "train sentiment rows.jsonl -o model.tingfeng",
    "evaluate model.tingfeng rows.jsonl --report report.html",
    "classify model.tingfeng rows.jsonl -o labelled.xlsx",
    "classify model.tingfeng labelled.xlsx -o labelled.csv",
    "classify model.tingfeng labelled.csv -o labelled.jsonl",
    "--help",
]


def lower_bounds():
    """Each direct dependency's oldest allowed version, by its name."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return {
        requirement.name: bound.version
        for requirement in map(Requirement, project["dependencies"])
        for bound in requirement.specifier
        if bound.operator == ">="
    }


def run(*command, folder):
    """Its output. A failure or a Python warning ends the check."""
    # The checkout must not be importable.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=1200
    )
    if done.returncode or _WARNING.search(done.stderr + done.stdout):
        sys.exit(f"{done.stdout}{done.stderr}\nThis failed or warned: {' '.join(words)}")
    return done.stdout


def build_wheel(away):
    tracked = run("git", "ls-files", "-z", folder=ROOT).split("\0")[:-1]
    for name in tracked:
        (away / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, away / "source" / name, follow_symlinks=False)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", away, "source", folder=away)
    shutil.rmtree(away / "source")
    (wheel,) = away.glob("*.whl")
    if missing := missing_from(wheel, tracked):
        sys.exit(f"The wheel lacks {', '.join(missing)}. Add their kind to package-data in pyproject.toml.")
    return wheel


def missing_from(wheel, tracked):
    """setuptools drops an unlisted kind of data file without a word."""
    packaged = [
        name.removeprefix("src/") if name.startswith("src/") else f"tingfeng/{name}"
        for name in tracked
        if name.startswith(("src/", "models/", "trainer/", "worker/")) and not (ROOT / name).is_symlink()
    ]
    with zipfile.ZipFile(wheel) as archive:
        return sorted(set(packaged) - set(archive.namelist()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, default=sys.executable, help="the Python to install for")
    parser.add_argument("--lowest", action="store_true", help="the lower bounds, in place of constraints.txt")
    options = parser.parse_args()
    if options.lowest:
        versions = [f"{name}=={version}" for name, version in lower_bounds().items()]
    else:
        # spaCy brings setuptools, and jieba imports part of it where it is found.
        versions = ["--constraint", ROOT / "constraints.txt", "setuptools"]

    with tempfile.TemporaryDirectory() as temporary:
        away = Path(temporary)
        wheel = build_wheel(away)
        run(options.python.absolute(), "-m", "venv", "env", folder=away)
        run(away / "env/bin/pip", "install", "--quiet", "--no-compile", wheel, *versions, folder=away)
        rows = (json.dumps({"text": text, "label": label}) + "\n" for text, label in CHINESE["sentiment"])
        (away / "rows.jsonl").write_text("".join(rows))
        for use in _USES:
            run(away / "env/bin/tingfeng", *use.split(), folder=away)
            print(f"ok: tingfeng {use}", flush=True)


if __name__ == "__main__":
    main()

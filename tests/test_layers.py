"""Which part of the package may import which."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "models": (
        "tingfeng.trainer",
        "tingfeng.worker",
        "tingfeng.cli",
        "tingfeng.files",
        "tingfeng.decoding",
        "sklearn",
        "jieba",
    ),
    "trainer": ("tingfeng.worker", "tingfeng.cli"),
    "worker": ("tingfeng.trainer", "tingfeng.cli", "tingfeng.files", "sklearn", "jieba"),
    "src/tingfeng/files": ("tingfeng.trainer", "tingfeng.worker", "tingfeng.cli"),
    "src/tingfeng/decoding": ("tingfeng.trainer", "tingfeng.worker", "tingfeng.cli", "tingfeng.files"),
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_a_layer_imports_only_what_it_may(folder):
    imports = {(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imported_by(path)}
    assert imports
    assert not {(file, name) for file, name in imports if name.startswith(FORBIDDEN[folder])}


def modules_loaded_by(code):
    report = "\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code + report], text=True).split())


def test_serving_loads_nothing_that_only_training_needs():
    loaded = modules_loaded_by(
        "import tingfeng, tingfeng.cli, tingfeng.worker.worker\n"
        "tingfeng.load('starter:sentiment').classify(['很好'], explain=True)"
    )
    assert "numba" in loaded
    assert not loaded & {"sklearn", "jieba", "spacy", "opencc", "torch", "transformers"}


def test_the_command_line_starts_without_the_heavy_libraries():
    loaded = modules_loaded_by("import tingfeng.cli")
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "confluent_kafka", "kafka"}


def test_files_are_read_without_a_models_libraries():
    assert not modules_loaded_by("import tingfeng.files.reader") & {"numpy", "numba"}


def test_the_modules_that_every_layer_shares_import_no_layer():
    shared = [path for path in (ROOT / "src/tingfeng").glob("*.py") if not path.name.startswith("__")]
    own = {name for path in shared for name in imported_by(path) if name.startswith("tingfeng")}
    assert own == {"tingfeng.errors.TingfengError"}

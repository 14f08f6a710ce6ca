import json
import random
import zipfile
from dataclasses import asdict, fields, is_dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

import pytest

import tingfeng
from tingfeng.models import model_file, starters
from tingfeng.models.stages.pairs import PIPELINES

HOTLINE = starters.locate("starter:hotline")
RELEASED = Path(__file__).with_name("released")


def rewritten(path, change):
    with zipfile.ZipFile(HOTLINE) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(
                name, json.dumps(change(json.loads(content))) if name == "manifest.json" else content
            )
    return path


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.tingfeng")), ids=lambda path: path.stem)
def test_a_file_of_each_released_format_gives_the_answers_it_gave(path):
    """Never regenerate these files: they stand for the ones that users have."""
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    if "pairs" in path.stem and not all(map(find_spec, ["spacy", *PIPELINES.values()])):
        pytest.skip("spaCy with zh_core_web_sm and en_core_web_sm is not installed")
    results = tingfeng.load(path).classify(expected)
    assert [[r.status, r.label, r.confidence, r.stage, r.model] for r in results] == list(expected.values())


def test_it_holds_only_json_and_plain_arrays():
    with zipfile.ZipFile(HOTLINE) as archive:
        arrays = [archive.read(name) for name in archive.namelist() if name != "manifest.json"]
    assert all(array.startswith(b"\x93NUMPY") and b"'|O'" not in array[:128] for array in arrays)


def test_a_damaged_file_is_refused_or_unharmed(tmp_path):
    whole, name, chance = HOTLINE.read_bytes(), tingfeng.load(HOTLINE).name, random.Random(0)
    refused = 0
    for attempt in range(60):
        # The zip's directory, at the end, is where damage takes the most forms.
        place = chance.randrange(len(whole) - 1000 if attempt % 3 == 0 else 0, len(whole))
        damaged = whole[:place] + (bytes([whole[place] ^ 255]) + whole[place + 1 :] if attempt % 2 else b"")
        (tmp_path / "model").write_bytes(damaged)
        try:
            assert tingfeng.load(tmp_path / "model").name == name
        except tingfeng.TingfengError:
            refused += 1
    assert refused > 45


def test_an_edited_manifest_is_refused(tmp_path):
    path = rewritten(tmp_path / "model", lambda old: old | {"model": old["model"] | {"threshold": 0.01}})
    with pytest.raises(tingfeng.TingfengError, match="does not match its hash"):
        tingfeng.load(path)


@pytest.mark.parametrize("change", ["added", "renamed", "left out"])
def test_a_field_that_is_unknown_or_missing_is_refused(tmp_path, change):
    tree = asdict(tingfeng.load(HOTLINE))
    if change != "added":
        del tree["cascade"]["pairs"]
    if change != "left out":
        tree["cascade"]["links"] = None
    model_file.write(tree, tmp_path / "model")
    with pytest.raises(tingfeng.TingfengError, match=r"cascade\.(links|pairs) is unknown or missing"):
        tingfeng.load(tmp_path / "model")


def declared_paths(kind, above=""):
    for option in filter(is_dataclass, get_args(kind) or [kind]):
        for field in fields(option):
            yield from [*declared_paths(field.type, f"{above}{field.name}.")] or [above + field.name]


def test_the_fields_of_this_format_are_pinned():
    """A change to these needs a new format version, a step in `upgrade`, and a list of its own."""
    pinned = Path(__file__).with_name(f"format-{model_file.FORMAT_VERSION}-fields.txt")
    assert sorted(declared_paths(tingfeng.Model)) == pinned.read_text(encoding="utf-8").split()


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(tingfeng.TingfengError, match="Upgrade Tingfeng"):
        tingfeng.load(rewritten(tmp_path / "model", lambda old: old | {"format_version": 99}))


def test_parts_that_do_not_fit_never_reach_a_kernel():
    with pytest.raises(ValueError, match="cascade is malformed"):
        replace(tingfeng.load(HOTLINE), classes=("one", "two"))


@pytest.mark.parametrize(
    ("name", "message"), [("starter:news", "starter:hotline"), ("absent", "No such file")]
)
def test_a_wrong_name_says_what_to_do(name, message):
    with pytest.raises(tingfeng.TingfengError, match=message):
        tingfeng.load(name)


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(tingfeng.TingfengError, match="Cannot write"):
        tingfeng.load(HOTLINE).save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]

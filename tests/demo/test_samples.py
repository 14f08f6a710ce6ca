"""The demo must show what the starters do with new text, not what they have learnt by heart."""

from difflib import get_close_matches
from importlib.resources import files

import pytest

from tingfeng.trainer.data.checks import fingerprint
from tingfeng.trainer.data.written import TEXTS, written


@pytest.mark.parametrize(("samples", "starter"), [("comments", "sentiment"), ("calls", "hotline")])
def test_no_sample_is_a_near_copy_of_a_training_line(samples, starter):
    names = [
        str(path.relative_to(TEXTS)) for path in (TEXTS / starter).rglob("*.t??") if "emo" not in path.name
    ]
    lines = [fingerprint(line.rpartition("\t")[2]) for name in names for line in written(name)]
    shown = (
        (files("tingfeng.cli.demo") / "samples" / f"{samples}.txt")
        .read_text(encoding="utf-8")
        .splitlines()[1:]
    )
    by_script = {latin: [line for line in lines if line.isascii() == latin] for latin in (False, True)}
    near = {
        text: get_close_matches(text, by_script[text.isascii()], cutoff=0.7)
        for text in map(fingerprint, shown)
    }
    assert len(lines) > 1000
    assert {text: copies for text, copies in near.items() if copies} == {}

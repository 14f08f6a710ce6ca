"""The model-written texts that ship with the trainer."""

from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE

TEXTS = Path(__file__).parents[1] / "starters" / "texts"
SIGNS = {"+": POSITIVE, "-": NEGATIVE, "0": NEUTRAL}
_BACKGROUND = 8000


class Example(NamedTuple):
    text: str
    label: str


def written(name: str) -> list[str]:
    """The lines of a file, after the one that describes it."""
    return (TEXTS / name).read_text(encoding="utf-8").splitlines()[1:]


def contrasts(name: str) -> list[list[Example]]:
    """A line is a sign, a tab and a text. Near copies stand together, and an empty line ends their group."""
    groups = (group.strip().splitlines() for group in "\n".join(written(name)).split("\n\n"))
    return [[Example(line[2:], SIGNS[line[0]]) for line in group] for group in groups if group]


@cache
def background_texts() -> list[str]:
    """Ordinary texts of every kind, which a correction should leave alone."""
    names = sorted(str(path.relative_to(TEXTS)) for path in TEXTS.glob("sentiment/*.*"))
    texts = [line.rpartition("\t")[2] for name in names for line in written(name) if line]
    return Random(0).sample(texts, min(len(texts), _BACKGROUND))

"""The starters' training texts: public corpora from a folder, and model-written lines kept in texts/."""

import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tingfeng.errors import TingfengError
from tingfeng.trainer.data.checks import fingerprint

_UNSTATED = "no licence stated"
CREDITS = {
    "hotel": f"ChnSentiCorp hotel reviews (Tan Songbo); {_UNSTATED}",
    "takeaway": f"waimai_10k food-delivery reviews (ChineseNlpCorpus); {_UNSTATED}",
    "shopping": f"online_shopping_10_cats reviews (ChineseNlpCorpus); {_UNSTATED}",
    "weibo": f"weibo2018 posts (dengxiuqi); {_UNSTATED}",
    "weibo-emotion": f"SMP2020-EWECT posts (HIT-SCIR); {_UNSTATED}",
    "weibo-subjectivity": f"NLPCC 2013 Weibo sentences; {_UNSTATED}",
    "wiki-objective": "Wikipedia sentences from UD Chinese GSDSimp; CC BY-SA 4.0",
    "headlines": f"THUCNews headlines; {_UNSTATED}",
    "travel": "CrossWOZ customer turns; Apache-2.0",
    "clinc": "CLINC150 queries; CC BY 3.0",
    "banking": "BANKING77 queries (PolyAI); CC BY 4.0",
    "lexicons": "NTUSD sentiment words (National Taiwan University); MIT licence",
    "reddit": "GoEmotions comments (Google); Apache-2.0",
    "movie-polarity": "movie review sentences (Pang and Lee); CC BY 4.0",
    "movie-subjectivity": "movie plot and review sentences (Pang and Lee); CC BY 4.0",
    **{
        f"amazon-{domain}": f"Amazon {domain} reviews (Blitzer, Dredze and Pereira); {_UNSTATED}"
        for domain in ("books", "dvd", "electronics", "kitchen")
    },
}
MODEL_WRITTEN = "model-written examples from this project; Apache-2.0"
TEXTS = Path(__file__).with_name("texts")


class Example(NamedTuple):
    text: str
    label: str


class Corpora:
    """A folder for each corpus, with `train.jsonl` or `all.jsonl`, and perhaps `test.jsonl`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def training_rows(self, corpus: str) -> list[dict[str, str]]:
        for name in ("train.jsonl", "all.jsonl"):
            if (path := self._folder / corpus / name).is_file():
                return _rows(path)
        raise TingfengError(
            f"{self._folder / corpus} has no train.jsonl. It should hold the {CREDITS[corpus]}."
        )

    def lexicon(self, name: str) -> list[str]:
        return (self._folder / "lexicons" / f"{name}.txt").read_text(encoding="utf-8").split()

    def without_test_texts(self, examples: list[Example]) -> list[Example]:
        """Leave out what is in any corpus's test split, since the corpora overlap."""
        return [example for example in examples if fingerprint(example.text) not in self._test_texts]

    @cached_property
    def _test_texts(self) -> set[str]:
        return {fingerprint(row["text"]) for path in self._folder.glob("*/test.jsonl") for row in _rows(path)}


def credits(corpora: list[str]) -> list[str]:
    return [f"{corpus}: {CREDITS[corpus]}" for corpus in dict.fromkeys(corpora)]


def written(name: str) -> list[str]:
    """The lines of a model-written file, after the one that describes it."""
    return (TEXTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()[1:]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]

"""The starters' training texts: public corpora from a folder, each with its credit."""

import json
import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from tingfeng.errors import TingfengError

_UNSTATED = "no licence stated"
CREDITS = {
    "hotel": f"ChnSentiCorp hotel reviews (Tan Songbo); {_UNSTATED}",
    "takeaway": f"waimai_10k food-delivery reviews (ChineseNlpCorpus); {_UNSTATED}",
    "shopping": f"online_shopping_10_cats reviews (ChineseNlpCorpus); {_UNSTATED}",
    "weibo": f"weibo2018 posts (dengxiuqi); {_UNSTATED}",
    "weibo-emotion": f"SMP2020-EWECT posts (HIT-SCIR); {_UNSTATED}",
    "weibo-subjectivity": f"NLPCC 2013 Weibo sentences; {_UNSTATED}",
    "weibo-raw": f"Weibo posts of early 2020 (COVID-19-Weibo-data); {_UNSTATED}",
    "comments": "BRIGHTER Chinese comments (SemEval 2025); CC BY 4.0",
    "calls": f"China Mobile calls (CCL 2018); {_UNSTATED}",
    "phone-brands": "DiaASQ Weibo comments; MIT licence",
    "car-forum": f"car-forum comments (CCF BDCI 2018); {_UNSTATED}",
    "massive": "MASSIVE spoken commands (Amazon); CC BY 4.0",
    "tweets": "SemEval 2013 to 2016 tweets; Twitter's terms, and no licence of their own",
    "topic-tweets": "SemEval 2016 tweets about topics; Twitter's terms, and no licence of their own",
    "dynasent": "DynaSent review sentences (Potts and others); CC BY 4.0",
    "mams": "MAMS restaurant sentences (Jiang and others); Apache-2.0",
    "company-news": "FinEntity financial news; ODC-BY licence",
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
_HELD_OUT_ONE_IN = 12
_NAMES_AND_LINKS = re.compile(r"https?://[!-~]+|@[A-Za-z0-9_]+")
_COMPARED = 48

Row = dict[str, Any]


class Corpora:
    """A folder for each corpus, with `train.jsonl` or `all.jsonl`, and perhaps `test.jsonl`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def training_rows(self, corpus: str) -> list[Row]:
        """Without near copies of any corpus's test texts, since the corpora overlap."""
        for name in ("train.jsonl", "all.jsonl"):
            if (path := self._folder / corpus / name).is_file():
                return [row for row in _rows(path) if not self.is_in_a_test(row["text"])]
        raise TingfengError(
            f"{self._folder / corpus} has no train.jsonl. It should hold the {CREDITS[corpus]}."
        )

    def sentiment_words(self) -> list[str]:
        paths = [self._folder / "lexicons" / f"ntusd-{side}.txt" for side in ("positive", "negative")]
        return [word for path in paths for word in path.read_text(encoding="utf-8").split()]

    def is_in_a_test(self, text: str) -> bool:
        return likeness(text) in self._test_texts

    @cached_property
    def _test_texts(self) -> set[str]:
        rows = (row for path in self._folder.glob("*/test.jsonl") for row in _rows(path))
        return {likeness(row["text"]) for row in rows if "text" in row}


def likeness(text: str) -> str:
    """Equal for texts that begin alike, whatever their marks, links and @names."""
    return _words(_NAMES_AND_LINKS.sub("", text))[:_COMPARED]


def is_held_out(text: str) -> bool:
    """For validation, from the teachers and the student alike."""
    return zlib.crc32(_words(text).encode()) % _HELD_OUT_ONE_IN == 0


def credits(corpora: Iterable[str]) -> list[str]:
    return [f"{corpus}: {CREDITS[corpus]}" for corpus in dict.fromkeys(corpora)]


def _words(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"[\W_]+", "", text)).casefold() or "".join(text.split())


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]

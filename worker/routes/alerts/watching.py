"""One scan for all of a route's words: those of its alert rules and those of its subjects."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.model import Model
from tingfeng.models.scanner.watch import WatchList


class Sighting(NamedTuple):
    row: int
    word: str
    """As the config spells it."""
    start: int
    end: int


class WordSets:
    def __init__(self, sets: Sequence[Sequence[str]], model: Model) -> None:
        self._words = [word for words in sets for word in words]
        self._owners = np.repeat(np.arange(len(sets)), [len(words) for words in sets])
        self._count = len(sets)
        self._watch = WatchList(self._words, model.alphabet) if self._words else None
        self.find([""])  # Warms the kernels.

    def find(self, texts: list[str]) -> list[list[Sighting]]:
        """For each set, where its words are, in order of row."""
        found: list[list[Sighting]] = [[] for _ in range(self._count)]
        if self._watch:
            hits = self._watch.find(texts)
            columns = self._owners[hits.words], hits.rows, hits.words, hits.starts, hits.ends
            for owner, row, word, start, end in zip(*(column.tolist() for column in columns), strict=True):
                found[owner].append(Sighting(row, self._words[word], start, end))
        return found

"""One scan for all of a route's words: those of its alert rules and those of its subjects."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tingfeng.models.model import Model
from tingfeng.models.results import Results
from tingfeng.models.scanner.watch import WatchList
from tingfeng.worker.config.routes import AlertConfig, SubjectConfig
from tingfeng.worker.routes.alerts.spoken_numbers import SpokenNumbers


class Hit(NamedTuple):
    row: int
    word: str
    """As the config spells it."""
    start: int
    end: int


class WordSets:
    def __init__(self, sets: Sequence[AlertConfig | SubjectConfig], model: Model) -> None:
        lists = [words for owner in sets for words in (owner.words, owner.except_words)]
        self._words = [word for words in lists for word in words]
        self._list_of_word = [number for number, words in enumerate(lists) for _ in words]
        self._lists = len(lists)
        self._numbers = SpokenNumbers(self._words)
        self._watch = WatchList(self._numbers.written(self._words), model.alphabet) if self._words else None
        self.find([""])  # Warms the kernels.

    def find(self, texts: list[str]) -> list[list[Hit]]:
        """For each set, where its words are outside its exceptions, in order of row and start."""
        found: list[list[Hit]] = [[] for _ in range(self._lists)]
        if self._watch:
            columns = (column.tolist() for column in self._watch.find(self._numbers.written(texts)))
            for row, word, start, end in zip(*columns, strict=True):
                found[self._list_of_word[word]].append(Hit(row, self._words[word], start, end))
        return list(map(_outside, found[::2], found[1::2]))


def _outside(hits: list[Hit], exceptions: list[Hit]) -> list[Hit]:
    if not exceptions:
        return hits
    kept, waiting, covered = [], exceptions[::-1], (-1, 0)
    for hit in hits:
        while waiting and (waiting[-1].row, waiting[-1].start) <= (hit.row, hit.start):
            exception = waiting.pop()
            covered = max(covered, (exception.row, exception.end))
        if covered < (hit.row, hit.end):
            kept.append(hit)
    return kept


@dataclass(slots=True)
class Mentions:
    subjects: list[tuple[str, ...]]
    """For each row, in the config's order."""
    counts: Counter[tuple[str, str]]
    """By subject and label. A result without a sure label counts under its status, not under a guess."""


def find_mentions(subjects: Sequence[str], hits: Sequence[list[Hit]], results: Results) -> Mentions:
    mentions = Mentions([()] * len(results), Counter())
    if any(hits):
        statuses, labels = results.statuses, results.labels
        for subject, found in zip(subjects, hits, strict=True):
            for row in {hit.row for hit in found}:
                mentions.subjects[row] += (subject,)
                label = labels[row] if statuses[row] == "labelled" else None
                mentions.counts[subject, label or statuses[row]] += 1
    return mentions

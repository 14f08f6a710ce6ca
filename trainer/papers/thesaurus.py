"""A thesaurus in the Tongyici Cilin's format, and how related its senses are (Tian and Zhao, 2010)."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import cos, radians
from typing import NamedTuple

from tingfeng.errors import TingfengError
from tingfeng.trainer.features.alphabet import build_alphabet

_LINE = re.compile(r"([A-Z][a-z][0-9]{2}[A-Z][0-9]{2})([=#@])\s*(\S.*)")
_EXAMPLE = "Aa01A02= 人类 生人 全人类"
_SYNONYMS, _SAME_KIND, _DIFFERENT_TREES = 1.0, 0.5, 0.1
_LEVELS = {(1, 2): 0.65, (2, 4): 0.8, (4, 5): 0.9, (5, 7): 0.96}
"""For levels 2 to 5: where the branch stands in a code, and the coefficient of senses that part there."""


class Sense(NamedTuple):
    """A line of the thesaurus."""

    code: str
    mark: str
    """= for synonyms, # for words of one kind, which are often opposites, and @ for a word on its own."""
    line: int


class Thesaurus:
    def __init__(self, lines: Iterable[str]) -> None:
        portable: dict[str, list[tuple[int, Sense]]] = defaultdict(list)
        branches: dict[str, set[str]] = defaultdict(set)
        for sense, words in _read(lines):
            for place, word in enumerate(words):
                portable[word].append((place, sense))
            for start, end in _LEVELS:
                branches[sense.code[:start]].add(sense.code[:end])
        if not portable:
            raise TingfengError(f"The thesaurus is empty. It should have lines such as: {_EXAMPLE}")
        # A line begins with its most typical words, so a word's main sense is where it stands earliest.
        self._senses = {word: [sense for _, sense in sorted(senses)] for word, senses in portable.items()}
        self._branches = {node: sorted(below) for node, below in branches.items()}

    def senses(self, word: str) -> Sequence[Sense]:
        """The main one first."""
        return self._senses.get(word, ())

    def relatedness(self, first: Sense, second: Sense) -> float:
        """coefficient · cos(nπ/180) · (n − k + 1) / n, for senses that part k apart among n branches."""
        if first.code[0] != second.code[0]:
            return _DIFFERENT_TREES
        for (start, end), coefficient in _LEVELS.items():
            if first.code[:end] != second.code[:end]:
                branches = self._branches[first.code[:start]]
                n, k = (
                    len(branches),
                    abs(branches.index(first.code[:end]) - branches.index(second.code[:end])),
                )
                return coefficient * cos(radians(n)) * (n - k + 1) / n
        return _SYNONYMS if first == second and first.mark == "=" else _SAME_KIND

    def closest(self, words: Sequence[str]) -> list[float]:
        """For each word, its highest relatedness to any other of them, by their best senses."""
        ordered = sorted(
            (sense, index) for index, word in enumerate(words) for sense in set(self.senses(word))
        )
        highest = [0.0] * len(words)
        for place, (sense, index) in enumerate(ordered):
            for other in _nearest(ordered, place):
                highest[index] = max(highest[index], self.relatedness(sense, other))
        return highest


def _nearest(ordered: Sequence[tuple[Sense, int]], place: int) -> Iterator[Sense]:
    """Other words' senses next to this one and next to each of its branches: no other is more related."""
    sense, word = ordered[place]
    starts = [(place - 1, -1), (place + 1, 1)]
    for _, end in _LEVELS:
        branch = sense.code[:end]
        first, after = (
            bisect_left(ordered, code, key=lambda entry: entry[0].code) for code in (branch, branch + "~")
        )
        starts += [(first - 1, -1), (after, 1)]
    for other, step in starts:
        while 0 <= other < len(ordered) and ordered[other][1] == word:
            other += step
        if 0 <= other < len(ordered):
            yield ordered[other][0]


def _read(lines: Iterable[str]) -> Iterator[tuple[Sense, list[str]]]:
    alphabet = build_alphabet()
    for number, line in enumerate(filter(None, map(str.strip, lines))):
        if not (parts := _LINE.fullmatch(line)):
            raise TingfengError(
                f"The thesaurus has a line that is not in Cilin's format: {line[:40]!r}. "
                f"Each is a code, then =, # or @, then words, such as: {_EXAMPLE}"
            )
        yield Sense(parts[1], parts[2], number), alphabet.fold(parts[3]).split()

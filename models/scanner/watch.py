"""Finding a user's own words in texts, at a cost that does not depend on how many there are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Ints, Rows
from tingfeng.models.batching import map_chunks
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import LONGEST_TERM, term_keys, vocabulary_of


class Hits(NamedTuple):
    """`texts[rows[i]][starts[i]:ends[i]]` reads as word number `words[i]`. Sorted by row, then by start."""

    rows: Rows
    words: Rows
    starts: Ints
    ends: Ints


class WatchList:
    """Words and phrases, folded like the text. They match whole English words, and inside @mentions too."""

    def __init__(self, words: Iterable[str], alphabet: Alphabet) -> None:
        words = list(words)
        units = split_units(words, alphabet, literal=True)
        for word, length in zip(words, np.diff(units.bounds).ravel().tolist(), strict=True):
            if not 0 < length <= LONGEST_TERM:
                raise TingfengError(
                    f"The word {word[:80]!r} can never match. Give 1 to {LONGEST_TERM} Chinese characters "
                    "or English words, and no link."
                )
        self._alphabet = alphabet
        self._vocabulary = vocabulary_of(units)
        # Spellings that fold to one term, such as APP and app, are all reported.
        terms = self._vocabulary.find(term_keys(units)[0])
        self._words_by_term = np.argsort(terms, kind="stable")
        self._spellings = np.bincount(terms, minlength=self._vocabulary.size)
        self._first_spelling = np.cumsum(self._spellings) - self._spellings

    def find(self, texts: Sequence[str]) -> Hits:
        hit_counts, terms, starts, ends = map(
            np.concatenate, zip(*map_chunks(self._find, list(texts)), strict=True)
        )
        spellings = self._spellings[terms]
        hits = np.repeat(np.arange(len(terms)), spellings)
        nth_spelling = np.arange(len(hits)) - np.repeat(np.cumsum(spellings) - spellings, spellings)
        words = self._words_by_term[self._first_spelling[terms[hits]] + nth_spelling]
        return Hits(np.repeat(np.arange(len(texts)), hit_counts)[hits], words, starts[hits], ends[hits])

    def _find(self, texts: list[str]) -> tuple[Ints, Ints, Ints, Ints]:
        """How many terms each text holds, then each one's number, start and end."""
        units = split_units(texts, self._alphabet, literal=True)
        matches = self._vocabulary.match(units)
        order = np.argsort(matches.firsts, kind="stable")
        firsts, lasts = matches.firsts[order], matches.firsts[order] + matches.lengths[order] - 1
        return np.diff(matches.offsets), matches.terms[order], units.spans[firsts, 0], units.spans[lasts, 1]

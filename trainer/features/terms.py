"""Proposing the terms that a model might learn: unit n-grams, word stems and jieba's words."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from tingfeng.models.arrays import Bytes, Flags, Ints, Keys, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.alphabet import LETTER, Alphabet
from tingfeng.models.scanner.units import START, Units, extend, split_units
from tingfeng.models.scanner.vocabulary import LONGEST_TERM, Vocabulary, term_keys, vocabulary_from_keys

MOST_NGRAMS = 1_000_000
"""Of each length. Past this, the rarest are left out."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Distinct terms, most frequent first. With every term come all its beginnings."""

    keys: Keys
    parents: Keys
    """The key of the term without its last unit."""
    lengths: Bytes
    """In units; 0 for a stem."""

    def vocabulary(self, chosen: Rows | None = None) -> Vocabulary:
        """A vocabulary whose term `t` is `chosen[t]`; all the terms by default."""
        chosen = np.arange(len(self.keys)) if chosen is None else chosen
        order = np.argsort(self.keys)
        beginnings, level = [], chosen
        while len(parents := np.unique(self.parents[level][self.lengths[level] > 1])):
            beginnings.append(parents)
            level = order[np.searchsorted(self.keys, parents, sorter=order)]
        longest = int(self.lengths[chosen].max(initial=1))
        return vocabulary_from_keys(self.keys[chosen], np.concatenate([self.keys[:0], *beginnings]), longest)

    def joined(self, other: "Terms") -> "Terms":
        """These terms, followed by those that only `other` has."""
        return _distinct(*map(np.concatenate, zip(astuple(self), astuple(other), strict=True)))


def _distinct(keys: Keys, parents: Keys, lengths: Bytes) -> Terms:
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    return Terms(keys[firsts], parents[firsts], lengths[firsts])


def ngrams(units: Units, longest: int, least: int) -> Terms:
    """Every unit and stem, and the runs of up to `longest` units that occur at least `least` times."""
    stems, occurrences = np.unique(units.stems[units.kinds == LETTER], return_counts=True)
    levels = [(stems, np.full(len(stems), START), np.zeros(len(stems), np.uint8), occurrences)]
    room = _units_left(units.bounds, len(units.keys))
    firsts, runs = np.arange(len(units.keys)), np.full(len(units.keys), START)
    for length in range(1, longest + 1):
        longer = _extended(runs, units.keys[firsts + length - 1])
        keys, example, which, occurrences = _distinct_counted(longer)
        kept = occurrences >= (least if length > 1 else 1)
        if kept.sum() > MOST_NGRAMS:
            kept = occurrences > np.sort(occurrences)[-MOST_NGRAMS]
        levels.append(
            (keys[kept], runs[example[kept]], np.full(kept.sum(), length, np.uint8), occurrences[kept])
        )
        # A run cannot be more frequent than its beginning, so only the kept ones grow.
        growing = kept[which] & (room[firsts] > length)
        firsts, runs = firsts[growing], longer[growing]
    keys, parents, lengths, occurrences = map(np.concatenate, zip(*levels, strict=True))
    order = np.argsort(-occurrences, kind="stable")
    return Terms(keys[order], parents[order], lengths[order])


def spelled(words: Sequence[str], alphabet: Alphabet) -> tuple[Terms, Keys]:
    """The terms that make up the given words, and each word's key. An overlong word makes no term."""
    units = split_units(words, alphabet)
    whole, partial = term_keys(units)
    sizes = units.bounds[:, 1] - units.bounds[:, 0]
    lengths = np.arange(len(partial)) - np.repeat(units.bounds[:, 0], sizes) + 1
    parents = np.where(lengths > 1, np.roll(partial, 1), START)
    fits = np.repeat(sizes <= LONGEST_TERM, sizes)
    return _distinct(partial[fits], parents[fits], lengths[fits].astype(np.uint8)), whole


def _units_left(bounds: Ints, total: int) -> Rows:
    """For each unit, how many its row has from there on."""
    left: Rows = np.repeat(bounds[:, 1], bounds[:, 1] - bounds[:, 0]) - np.arange(total)
    return left


@kernel
def _extended(runs: Keys, parts: Keys) -> Keys:
    keys = np.empty(len(runs), np.uint64)
    for index in range(len(runs)):
        keys[index] = extend(runs[index], parts[index])
    return keys


def _distinct_counted(keys: Keys) -> tuple[Keys, Rows, Ints, Rows]:
    """The distinct keys, a place where each occurs, which of them is at each place, and their counts."""
    distinct, occurrences = np.unique(keys, return_counts=True)
    continues: Flags = np.zeros(len(distinct), np.bool_)
    which = Vocabulary(distinct, continues, len(distinct), len(distinct), 1).find(keys)
    example = np.empty(len(distinct), np.intp)
    example[which] = np.arange(len(keys))
    return distinct, example, which, occurrences

"""The scanner's second half: units to the terms that a model knows. A term is a run of units."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Bytes, Flags, Ints, Keys, Weights
from tingfeng.models.kernel import inline, kernel, prefetch
from tingfeng.models.scanner.alphabet import IDEOGRAPH, LETTER
from tingfeng.models.scanner.units import START, Units, extend

LONGEST_TERM = 64
_AHEAD = np.uint32(32)
_CACHED_SLOTS = 1 << 17

# A table entry is a key's low 38 bits, then whether a longer term starts with it, then its term number
# plus one. The key's high bits choose the slot. Zero is a free slot.
_TAG_SHIFT = np.uint64(26)
_CONTINUES = np.uint64(1 << 25)
_TERM_MASK = np.uint64((1 << 25) - 1)


class Matches(NamedTuple):
    """Every occurrence of a known term. Row `r` has those from `offsets[r]` up to `offsets[r + 1]`.

    Within a row, shorter terms come first.
    """

    offsets: Ints
    terms: Ints
    firsts: Ints
    """The index in `Units` of the term's first unit."""
    lengths: Bytes
    unknown_shares: Weights
    """For each row, the share of its units and unit pairs that are not core terms."""
    recognised: Flags
    """For each row, whether it holds anything known beyond punctuation and numbers."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Term `t` has the key `keys[t]`. Keys from `size` on are no terms, only the beginnings of terms."""

    keys: Keys
    continues: Flags
    size: int
    core: int
    """The first `core` terms are the classifier's. Only the gate knows the others."""
    longest: int
    """The most units in a term."""

    def match(self, units: Units) -> Matches:
        return _match(
            units.bounds, units.keys, units.stems, units.kinds, self._table, self.core, self.longest
        )

    def find(self, keys: Keys) -> Ints:
        """The term number of each key, or -1."""
        return _find(keys, self._table)

    @property
    def terms(self) -> Keys:
        return self.keys[: self.size]

    @cached_property
    def _table(self) -> Keys:
        # Made by NumPy, which asks for huge pages, and with at least two free slots to each key.
        table = np.full(max(1 << (3 * len(self.keys)).bit_length(), 4096), 0, np.uint64)
        _fill_table(table, self.keys, self.continues, self.size)
        return table


@kernel
def term_keys(units: Units) -> tuple[Keys, Keys]:
    """Taking each row as one term: its key, and for each unit the key of its row up to there."""
    whole, partial = np.empty(len(units.bounds), np.uint64), np.empty(len(units.keys), np.uint64)
    for row in range(len(units.bounds)):
        key = START
        for unit in range(units.bounds[row, 0], units.bounds[row, 1]):
            partial[unit] = key = extend(key, units.keys[unit])
        whole[row] = key
    return whole, partial


def vocabulary_of(terms: Units) -> Vocabulary:
    """A vocabulary in which each distinct row is a term, in the order of first appearance."""
    whole, partial = term_keys(terms)
    lengths = terms.bounds[:, 1] - terms.bounds[:, 0]
    beginnings = np.delete(partial, terms.bounds[lengths > 0, 1] - 1)
    distinct = whole[np.sort(np.unique(whole, return_index=True)[1])]
    return vocabulary_from_keys(distinct, beginnings, int(lengths.max(initial=1)))


def vocabulary_from_keys(terms: Keys, beginnings: Keys, longest: int) -> Vocabulary:
    """`beginnings` must hold the key of every proper prefix of every term."""
    keys = np.concatenate([terms, np.setdiff1d(beginnings, terms)])
    return Vocabulary(keys, np.isin(keys, beginnings), len(terms), len(terms), longest)


def merge(first: Vocabulary, second: Vocabulary) -> Vocabulary:
    """The terms of `first` with their numbers unchanged, then those that only `second` has."""
    terms = np.concatenate([first.terms, second.terms[first.find(second.terms) < 0]])
    beginnings = np.concatenate([first.keys[first.continues], second.keys[second.continues]])
    merged = vocabulary_from_keys(terms, beginnings, max(first.longest, second.longest))
    return replace(merged, core=first.core)


@kernel
def _fill_table(table: Keys, keys: Keys, continues: Flags, size: int) -> None:
    # Terms come most frequent first, so those get their first choice of slot.
    for term in range(len(keys)):
        slot = _home(keys[term], table)
        while table[slot] != 0:
            slot = _next(slot, table)
        number = np.uint64(term + 1 if term < size else 0)
        table[slot] = keys[term] << _TAG_SHIFT | (_CONTINUES if continues[term] else np.uint64(0)) | number


@inline
def _home(key: np.uint64, table: Keys) -> np.uint64:
    return (key >> np.uint64(38)) & np.uint64(len(table) - 1)


@inline
def _next(slot: np.uint64, table: Keys) -> np.uint64:
    return (slot + np.uint64(1)) & np.uint64(len(table) - 1)


@inline
def _probe(key: np.uint64, entry: np.uint64, table: Keys) -> np.uint64:
    """The key's entry, or zero, given the entry in its home slot."""
    slot = _home(key, table)
    # One branch for both ways to stop, since which of them applies cannot be predicted.
    while min(entry, (entry ^ key << _TAG_SHIFT) >> _TAG_SHIFT) != 0:
        slot = _next(slot, table)
        entry = table[slot]
    return entry


@inline
def _term(key: np.uint64, table: Keys) -> np.int64:
    return np.int64(_probe(key, table[_home(key, table)], table) & _TERM_MASK) - 1


@inline
def _prefetch_runs(keys: Keys, first: np.uint32, table: Keys) -> None:
    """Waiting for a table that is larger than the cache would be most of the scanner's time."""
    if len(table) > _CACHED_SLOTS and first + 2 < len(keys):
        pair = extend(extend(START, keys[first]), keys[first + np.uint32(1)])
        prefetch(table, _home(pair, table))
        prefetch(table, _home(extend(pair, keys[first + np.uint32(2)]), table))


@kernel
def _find(keys: Keys, table: Keys) -> Ints:
    terms = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        terms[index] = _term(keys[index], table)
    return terms


@kernel
def _match(
    bounds: Ints, keys: Keys, stems: Keys, kinds: Bytes, table: Keys, core: int, longest: int
) -> Matches:
    total = widest = 0
    for row in range(len(bounds)):
        total += bounds[row, 1] - bounds[row, 0]
        widest = max(widest, bounds[row, 1] - bounds[row, 0])
    room = total * (longest + stems.shape[1]) + 1
    terms, firsts, lengths = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8)
    offsets = np.zeros(len(bounds) + 1, np.int32)
    unknown_shares, recognised = np.empty(len(bounds), np.float32), np.empty(len(bounds), np.bool_)
    open_firsts, open_keys = np.empty(widest, np.uint32), np.empty(widest, np.uint64)
    entries = np.empty(widest, np.uint64)
    count = np.uint32(0)
    for row in range(len(bounds)):
        start, end = np.uint32(bounds[row, 0]), np.uint32(bounds[row, 1])
        for unit in range(start, end):
            open_firsts[unit - start], open_keys[unit - start] = unit, START
            _prefetch_runs(keys, unit + _AHEAD, table)
            if kinds[unit] == LETTER:
                for stem in range(stems.shape[1]):
                    terms[count], firsts[count], lengths[count] = _term(stems[unit, stem], table), unit, 1
                    count += np.uint32(terms[count] >= 0)
        opened, length, known, meaningful = end - start, np.uint32(0), 0, False
        # All runs grow by one unit a round. The look-ups of a round do not depend on each other and
        # nothing branches on them, so their cache misses overlap.
        while opened > 0:
            for run in range(opened):
                open_keys[run] = extend(open_keys[run], keys[open_firsts[run] + length])
                entries[run] = table[_home(open_keys[run], table)]
            length += np.uint32(1)
            kept = np.uint32(0)
            for run in range(opened):
                first, key = open_firsts[run], open_keys[run]
                entry = _probe(key, entries[run], table)
                term = np.int64(entry & _TERM_MASK) - 1
                terms[count], firsts[count], lengths[count] = term, first, length
                found = term >= 0
                count += np.uint32(found)
                known += int(found & (term < core) & (length <= 2))
                meaningful |= found & (kinds[first] >= IDEOGRAPH)
                open_firsts[kept], open_keys[kept] = first, key
                kept += np.uint32(
                    (entry & _CONTINUES != 0) & (first + length < end) & (length < np.uint32(longest))
                )
            opened = kept
        looked_for = np.int64(end - start) * 2 - 1 if longest > 1 else np.int64(end - start)
        offsets[row + 1], recognised[row] = count, meaningful
        unknown_shares[row] = 1 - known / looked_for if end > start else 0
    return Matches(offsets, terms[:count], firsts[:count], lengths[:count], unknown_shares, recognised)

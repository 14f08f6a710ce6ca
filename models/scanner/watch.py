"""Finding a user's own words in texts, at a cost that does not depend on how many there are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Ints, Rows
from tingfeng.models.batching import map_chunks
from tingfeng.models.scanner.alphabet import DIGIT, IDEOGRAPH, LETTER, STOP, Alphabet
from tingfeng.models.scanner.units import Units, split_units
from tingfeng.models.scanner.vocabulary import LONGEST_TERM, term_keys, vocabulary_of


class Hits(NamedTuple):
    """`texts[rows[i]][starts[i]:ends[i]]` reads as word number `words[i]`. Sorted by row, then by start."""

    rows: Rows
    words: Rows
    starts: Ints
    ends: Ints


class WatchList:
    """Words and phrases, folded like the text. They match within a line, and inside @mentions too.

    English words and numbers match whole, unless a `*` follows: `iPhone*` finds iPhoneXR.
    """

    def __init__(self, words: Iterable[str], alphabet: Alphabet) -> None:
        words = list(words)
        starred = np.array([word.endswith("*") and word[-2:-1].isalnum() for word in words], np.bool_)
        words = [word[:-1] if is_starred else word for word, is_starred in zip(words, starred, strict=True)]
        self._alphabet = alphabet
        self._whole = _Terms(words, (~starred).nonzero()[0], alphabet)
        self._prefixes = None
        if starred.any():
            # With each letter and digit a unit of its own, the start of a word is a term like any other.
            kinds = np.where(np.isin(alphabet.kinds, (LETTER, DIGIT)), IDEOGRAPH, alphabet.kinds)
            self._by_letter = replace(alphabet, kinds=kinds.astype(np.uint8))
            self._prefixes = _Terms(words, starred.nonzero()[0], self._by_letter)
            self._lengths = np.diff(split_units(words, alphabet, literal=True).bounds).ravel()

    def find(self, texts: Sequence[str]) -> Hits:
        counts, words, starts, ends = map(
            np.concatenate, zip(*map_chunks(self._find, list(texts)), strict=True)
        )
        return Hits(np.repeat(np.arange(len(texts)), counts), words, starts, ends)

    def _find(self, texts: list[str]) -> tuple[Rows, Rows, Ints, Ints]:
        """How many hits each text holds, then each one's word, start and end."""
        units = split_units(texts, self._alphabet, literal=True)
        found = self._whole.find(units)
        if self._prefixes:
            found = np.hstack([found, self._find_prefixes(self._prefixes, texts, units)])
        rows, words, firsts, lasts = found[:, np.argsort(found[2], kind="stable")]
        return np.bincount(rows, minlength=len(texts)), words, units.spans[firsts, 0], units.spans[lasts, 1]

    def _find_prefixes(self, prefixes: "_Terms", texts: list[str], units: Units) -> Rows:
        """Like `_Terms.find`, with each hit widened to whole `units`."""
        letters = split_units(texts, self._by_letter, literal=True)
        rows, words, first_letters, last_letters = prefixes.find(letters)
        # A row and an offset in one number, so that one search serves all the rows.
        unit_rows = np.repeat(np.arange(len(texts)), np.diff(units.bounds).ravel())
        unit_starts = unit_rows << 32 | units.spans[:, 0]
        starts, ends = (rows << 32 | letters.spans[letter, 0] for letter in (first_letters, last_letters))
        firsts, lasts = np.searchsorted(unit_starts, starts), np.searchsorted(unit_starts, ends, "right") - 1
        # It must start where a word does, and be spaced alike: `iPhone*` is not in "I phoned".
        fits = np.isin(starts, unit_starts) & (lasts - firsts + 1 == self._lengths[words])
        return np.stack([rows, words, firsts, lasts])[:, fits]


class _Terms:
    """Some of a list's words, by number, as a vocabulary."""

    def __init__(self, words: list[str], numbers: Rows, alphabet: Alphabet) -> None:
        units = split_units([words[number] for number in numbers], alphabet, literal=True)
        for number, length in zip(numbers, np.diff(units.bounds).ravel(), strict=True):
            if not 0 < length <= LONGEST_TERM:
                raise TingfengError(
                    f"The word {words[number][:80]!r} can never match. Give 1 to {LONGEST_TERM} Chinese "
                    "characters or English words (letters, before a `*`), and no link."
                )
        self._vocabulary = vocabulary_of(units)
        # Spellings that fold to one term, such as APP and app, are all reported.
        terms = self._vocabulary.find(term_keys(units)[0])
        self._words_by_term = numbers[np.argsort(terms, kind="stable")]
        self._spellings = np.bincount(terms, minlength=self._vocabulary.size)
        self._first_spelling = np.cumsum(self._spellings) - self._spellings

    def find(self, units: Units) -> Rows:
        """(4, hits): the row, the word, and its first and last unit."""
        matches = self._vocabulary.match(units)
        rows = np.repeat(np.arange(len(units.bounds)), np.diff(matches.offsets))
        firsts, lasts = matches.firsts, matches.firsts + matches.lengths - 1
        line_ends = (units.ends_sentence & (units.kinds != STOP)).nonzero()[0]
        in_one_line = np.searchsorted(line_ends, firsts) == np.searchsorted(line_ends, lasts)

        spellings = self._spellings[matches.terms] * in_one_line
        hits = np.repeat(np.arange(len(spellings)), spellings)
        nth_spelling = np.arange(len(hits)) - np.repeat(np.cumsum(spellings) - spellings, spellings)
        words = self._words_by_term[self._first_spelling[matches.terms[hits]] + nth_spelling]
        return np.stack([rows[hits], words, firsts[hits], lasts[hits]])

"""Counting signs of personal data in one compiled pass, so that few texts meet a regular expression."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from tingfeng.models.arrays import Bytes, Codes, Ints
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.units import code_points

_CHARACTERS = 0x20000
_TRIGRAMS = 1 << 15


class Clues:
    """A kind of clue is a character class and some ASCII words. Its count may be too high, never too low."""

    def __init__(self, *kinds: tuple[str, Iterable[str]]) -> None:
        self._kinds = len(kinds)
        self._by_character, self._by_trigram = np.zeros(_CHARACTERS, np.uint8), np.zeros(_TRIGRAMS, np.uint8)
        characters = np.arange(_CHARACTERS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        for kind, (pattern, words) in enumerate(kinds):
            self._by_character[[ord(found) for found in re.findall(pattern, characters) if found]] |= (
                1 << kind
            )
            for word in words:
                first, second, third = (ord(letter) & 31 for letter in word[:3])
                self._by_trigram[first << 10 | second << 5 | third] |= 1 << kind

    def count(self, texts: Sequence[str]) -> Ints:
        """(texts, kinds)"""
        return _count(*code_points(texts), self._by_character, self._by_trigram, self._kinds)


@kernel
def _count(codes: Codes, lengths: Ints, by_character: Bytes, by_trigram: Bytes, kinds: int) -> Ints:
    counts = np.zeros((len(lengths), kinds), np.int32)
    start = 0
    for row in range(len(lengths)):
        trigram = 0
        for code in codes[start : start + lengths[row]]:
            # Five bits tell the letters apart and ignore their case. Any other character reads as a space.
            trigram = (trigram << 5 | (code & 31 if 64 < code < 123 else 0)) % _TRIGRAMS
            found = by_character[min(code, _CHARACTERS - 1)] | by_trigram[trigram]
            if found:
                for kind in range(kinds):
                    counts[row, kind] += found >> kind & 1
        start += lengths[row]
    return counts

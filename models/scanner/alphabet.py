"""The fold table: what each code point counts as, and what kind of character it is.

A model carries the table it was trained with, so newer Unicode or OpenCC data cannot change its answers.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tingfeng.models.arrays import Bytes, Codes, Ints

# From IDEOGRAPH on, a kind carries meaning by itself. STOP is punctuation that always ends a sentence.
INVISIBLE, SPACE, LINE_BREAK, PUNCTUATION, STOP, DIGIT, IDEOGRAPH, EMOJI, LETTER = range(9)

SIZE = 0x40000
"""Unicode's first four planes. The rest holds only tags, variation selectors and private use."""

KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1


@dataclass(frozen=True, eq=False)
class Alphabet:
    shifts: Ints
    """Folded code point minus original: nearly all zero, so it takes no room in a model file."""
    kinds: Bytes
    reads_markup: bool
    """Whether `models/text/` finds the author's own words. Models of format 1 take a text as it stands."""

    @cached_property
    def table(self) -> Codes:
        """The kind above `KIND_SHIFT` and the folded code point below it, for one look-up a character."""
        entries = np.arange(SIZE) + self.shifts | self.kinds.astype(np.int64) << KIND_SHIFT
        return entries.astype(np.uint32)

    def fold(self, text: str) -> str:
        """The text as the scanner sees it: one width, lower case, simplified, nothing invisible."""
        return text.translate(self._translation)

    @cached_property
    def _translation(self) -> list[int | None]:
        codes = (self.table & CODE_MASK).tolist()
        return [
            None if kind == INVISIBLE else code for code, kind in zip(codes, self.kinds.tolist(), strict=True)
        ]

"""Letting 一二三一五, 幺二三幺五 and "one two three one five" match the watch word 12315, and the reverse."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product

from tingfeng.worker.routes.digits import CHINESE_DIGIT, DIGIT_NAMES, ENGLISH_DIGIT
from tingfeng.worker.routes.prefilter import Keywords, Prefilter, fold

_FEWEST_DIGITS = 3
"""Fewer are part of a word: 三星 is not 3星."""

_DIGIT = re.compile(rf"\d|{CHINESE_DIGIT}|{ENGLISH_DIGIT}")
_RUN = re.compile(rf"(?:{_DIGIT.pattern})(?:[ \t-]?(?:{_DIGIT.pattern})){{{_FEWEST_DIGITS - 1},}}+")
_MEASURE_WORD = re.compile(" ?[次遍回个天年月点分]| times| days")
_IN_WORDS = ("一", "两", "兩", "one", "oh")
"""These also begin and end ordinary words, as in 一二三一五一直占线."""
_INVISIBLE = "\u200b"


class SpokenNumbers:
    """Knows the numbers in some watch words. It rewrites no others, so that it spoils no other match."""

    def __init__(self, words: Sequence[str]) -> None:
        runs = _RUN.findall(fold("\n".join(words))) if words else []
        self._numbers = {_value(_DIGIT.findall(run)) for run in runs}
        self._shortest = min(map(len, self._numbers), default=0)

    def written(self, texts: list[str]) -> list[str]:
        """With each of the numbers in plain digits. Offsets are kept."""
        if not self._numbers:
            return texts
        texts = texts.copy()
        [digits] = _prefilter().count(texts)
        for row in (digits >= self._shortest).nonzero()[0].tolist():
            pieces, done = [], 0
            for run in _RUN.finditer(fold(texts[row])):
                if found := self._number_in(run):
                    start, end, number = found
                    # The scanner skips the padding, and the last digit still ends the match in its place.
                    pieces += [
                        texts[row][done:start],
                        number[:-1].ljust(end - start - 1, _INVISIBLE),
                        number[-1],
                    ]
                    done = end
            texts[row] = "".join(pieces) + texts[row][done:]
        return texts

    def _number_in(self, run: re.Match[str]) -> tuple[int, int, str] | None:
        """The start, end and digits of the number that a run is, but for a word at either end."""
        digits = list(_DIGIT.finditer(run.string, *run.span()))
        names = [digit[0] for digit in digits]
        firsts, ends, half = [0], [len(names)], len(names) // 2
        if names[0] in _IN_WORDS:
            firsts.append(1)
        if names[-1] in _IN_WORDS or (not names[-1].isdigit() and _MEASURE_WORD.match(run.string, run.end())):
            ends.append(len(names) - 1)
        if names[:half] == names[half:] and not run[0].isdigit():  # Callers repeat themselves.
            ends.append(half)
        for first, end in product(firsts, ends):
            if (number := _value(names[first:end])) in self._numbers:
                return digits[first].start(), digits[end - 1].end(), number
        return None


def _value(names: list[str]) -> str:
    return "".join(DIGIT_NAMES.get(name, name) for name in names)


@cache
def _prefilter() -> Prefilter:
    return Prefilter(Keywords.of([*"0123456789", *DIGIT_NAMES], reach=6))

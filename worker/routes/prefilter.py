"""Counting keywords in one compiled pass, so that few texts meet a regular expression."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Codes, Flags, Ints
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.units import code_points

_CHARACTERS = 0x20000
_LINE_BREAK = ord("\n")
_LOOK_ALIKES = dict(
    zip(
        "電話號碼證護機聯繫絡車駕賬帳戶銀郵點個後間訂單塊錢費萬歲於爲為滬遼蘇贛魯粵瓊貴雲陝寧晉臺○◯‐‑‒–—−’",
        "电话号码证护机联系络车驾账账户银邮点个后间订单块钱费万岁于为为沪辽苏赣鲁粤琼贵云陕宁晋台〇〇------'",
        strict=True,
    )
)


def fold(text: str) -> str:
    """One character for one: lower case, one width, ASCII digits, and simplified where a pattern needs it."""
    codes, _ = code_points([text])
    return _fold_table().take(codes, mode="clip").tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _fold_table() -> Codes:
    def folded(character: str) -> str:
        if character.isdigit():
            return str(unicodedata.digit(character))
        plain = unicodedata.normalize("NFKC", character).lower()
        return _LOOK_ALIKES.get(plain, plain) if len(plain) == 1 and ord(plain) < _CHARACTERS else character

    return code_points([folded(chr(code)) for code in range(_CHARACTERS)])[0]


def keyword_pairs(firsts: Iterable[str], seconds: Iterable[str]) -> list[str]:
    return list(map("".join, product(firsts, seconds)))


class Keywords(NamedTuple):
    weights: Mapping[str, int]
    """What each adds to a count. They are folded."""
    reach: int = 0
    """They add up while no more than this many letters, or a third as many Chinese characters, apart."""

    @classmethod
    def of(cls, keywords: Iterable[str], reach: int = 0) -> Self:
        return cls(dict.fromkeys(keywords, 1), reach)


class Prefilter:
    """Sets of keywords, as one Aho-Corasick automaton."""

    def __init__(self, *sets: Keywords) -> None:
        weights = [some.weights for some in sets]
        self._reaches = np.array([some.reach for some in sets], np.int32)
        # A state is the longest beginning of a keyword that the text so far ends in. Symbol 0 is in none.
        keywords = set[str]().union(*weights)
        prefixes = sorted({word[:end] for word in keywords for end in range(len(word) + 1)}, key=len)
        states = {prefix: state for state, prefix in enumerate(prefixes)}
        symbols = {character: symbol for symbol, character in enumerate(set("".join(keywords)), 1)}
        children = defaultdict(list)
        for prefix in prefixes[1:]:
            children[prefix[:-1]].append(prefix)

        self._next = np.zeros((len(states), len(symbols) + 1), np.int32)
        self._weights = np.array([[some.get(prefix, 0) for some in weights] for prefix in prefixes], np.int32)
        for prefix, state in states.items():
            fallback = next(
                (states[prefix[cut:]] for cut in range(1, len(prefix)) if prefix[cut:] in states), 0
            )
            self._next[state] = self._next[fallback]
            self._weights[state] += self._weights[fallback]
            for child in children[prefix]:
                self._next[state, symbols[child[-1]]] = states[child]
        self._has_weight = np.count_nonzero(self._weights, axis=1) > 0
        by_character = np.zeros(_CHARACTERS, np.uint16)
        by_character[list(map(ord, symbols))] = list(symbols.values())
        self._symbols = by_character[_fold_table()]

    def count(self, texts: Sequence[str]) -> Ints:
        """(sets, texts): the highest count that each set reaches in each text."""
        return _count(
            *code_points(texts), self._symbols, self._next, self._has_weight, self._weights, self._reaches
        ).T


@kernel
def _count(
    codes: Codes,
    lengths: Ints,
    symbols: NDArray[np.uint16],
    next_state: Ints,
    has_weight: Flags,
    weights: Ints,
    reaches: Ints,
) -> Ints:
    sets = weights.shape[1]
    highest = np.zeros((len(lengths), sets), np.int32)
    counts, latest = np.zeros(sets, np.int32), np.zeros(sets, np.int64)
    start = width = 0
    for row in range(len(lengths)):
        state = 0
        width += 1 << 20  # Out of reach of the text before.
        for place in range(start, start + lengths[row]):
            code = min(codes[place], _CHARACTERS - 1)
            state = next_state[state, symbols[code]]
            width += 1 if code < 128 else 3
            if has_weight[state] or code == _LINE_BREAK:
                for number in range(sets):
                    is_near = width - latest[number] <= reaches[number]
                    if weights[state, number]:
                        counts[number] = max(counts[number] * is_near + weights[state, number], 0)
                        highest[row, number] = max(highest[row, number], counts[number])
                        latest[number] = width
                    elif is_near and code == _LINE_BREAK:  # Short turns stand between the pieces of a number.
                        latest[number] = width
        start += lengths[row]
    return highest

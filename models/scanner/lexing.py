"""Where a word, number, link, mention or emoticon ends, in a text that is already folded.

Each function takes `Alphabet.table` entries and the position of the first character, and returns the
position after the last one, or the position it was given if there is no such thing there. The text
ends in an INVISIBLE entry, which stops every loop.
"""

import numpy as np

from tingfeng.models.arrays import Codes
from tingfeng.models.kernel import inline
from tingfeng.models.scanner.alphabet import (
    CODE_MASK,
    DIGIT,
    IDEOGRAPH,
    INVISIBLE,
    KIND_SHIFT,
    LETTER,
    LINE_BREAK,
    SPACE,
)

LONG_NUMBER_DIGITS = 7
LONGEST_MENTION = 20
LONGEST_EMOTICON = 6

APOSTROPHE, AT, CLOSE_BRACKET, COLON, DOT, HYPHEN, OPEN_BRACKET, UNDERSCORE = map(ord, "'@]:.-[_")
_HTTP, _HTTPS, _WWW = (
    np.array([ord(letter) for letter in start]) for start in ("http://", "https://", "www.")
)


@inline
def kind_at(text: Codes, position: int) -> int:
    return np.int64(text[position]) >> KIND_SHIFT  # type: ignore[return-value]


@inline
def code_at(text: Codes, position: int) -> int:
    return np.int64(text[position]) & CODE_MASK  # type: ignore[return-value]


@inline
def word_end(text: Codes, position: int) -> int:
    while kind_at(text, position) == LETTER or (
        code_at(text, position) == APOSTROPHE and kind_at(text, position + 1) == LETTER
    ):
        position += 1
    return position


@inline
def number_end(text: Codes, position: int) -> int:
    while kind_at(text, position) == DIGIT or (
        code_at(text, position) == DOT and kind_at(text, position + 1) == DIGIT
    ):
        position += 1
    return position


@inline
def long_number_end(text: Codes, position: int) -> int:
    """Also when written in groups, as in 138 0013 8000."""
    end, digits = position, 0
    while True:
        code = code_at(text, end)
        if kind_at(text, end) == DIGIT:
            digits += 1
        elif not ((kind_at(text, end) == SPACE or code in (HYPHEN, DOT)) and kind_at(text, end + 1) == DIGIT):
            return end if digits >= LONG_NUMBER_DIGITS else position
        end += 1


@inline
def starts_link(text: Codes, position: int) -> bool:
    return _reads(text, position, _HTTP) or _reads(text, position, _HTTPS) or _reads(text, position, _WWW)


@inline
def _reads(text: Codes, position: int, expected: np.ndarray) -> bool:
    matched = 0
    while matched < len(expected) and code_at(text, position + matched) == expected[matched]:
        matched += 1
    return matched == len(expected)


@inline
def mention_end(text: Codes, position: int) -> int:
    """A Chinese name runs on into the message, so it counts only when a space, colon or @ closes it."""
    if position > 0 and kind_at(text, position - 1) in (LETTER, DIGIT):
        return position
    end = position + 1
    chinese = kind_at(text, end) == IDEOGRAPH
    while end - position <= LONGEST_MENTION and (
        kind_at(text, end) in (LETTER, DIGIT, IDEOGRAPH) or code_at(text, end) in (UNDERSCORE, HYPHEN)
    ):
        chinese |= kind_at(text, end) == IDEOGRAPH
        end += 1
    if end == position + 1 or end - position > LONGEST_MENTION:
        return position
    if code_at(text, end) == COLON:
        return end + 1 if kind_at(text, end + 1) != INVISIBLE or not chinese else position
    closed = kind_at(text, end) in (SPACE, LINE_BREAK) or code_at(text, end) == AT
    return end if closed or not chinese else position


@inline
def emoticon_end(text: Codes, position: int) -> int:
    end = position + 1
    while end - position <= LONGEST_EMOTICON and kind_at(text, end) in (IDEOGRAPH, LETTER):
        end += 1
    return end + 1 if end > position + 1 and code_at(text, end) == CLOSE_BRACKET else position

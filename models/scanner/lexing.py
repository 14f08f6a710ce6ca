"""Where a word, number, link, mention or emoticon ends, in a text that is already folded.

Each function takes `Alphabet.table` entries and the position of the first character, and returns the
position after the last one, or the position it was given if there is no such thing there. The text
ends in an INVISIBLE entry, which stops every loop.
"""

from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Codes, Ints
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
LONGEST_NAME = 30
LONGEST_EMOTICON = 6

APOSTROPHE, AT, CLOSE_BRACKET, COLON, DOT, HYPHEN, OPEN_BRACKET, UNDERSCORE = map(ord, "'@]:.-[_")


class Folded(NamedTuple):
    """One message's visible characters, each with the stretch of the original that it stands for."""

    text: Codes
    starts: Ints
    ends: Ints


def spellings(words: str) -> Codes:
    """Words with spaces between, as a table for `listed`: a row each, the longest first, ended by zeros."""
    rows = sorted(words.split(), key=len, reverse=True)
    return np.array([[*map(ord, word.ljust(len(rows[0]) + 1, "\0"))] for word in rows], np.uint32)


_LINK_STARTS = spellings("http:// https:// www.")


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
def listed(text: Codes, position: int, words: Codes) -> int:
    """The row of the longest of these `spellings` that the text reads here, or -1."""
    for row in range(len(words)):
        letter = 0
        while words[row, letter] != 0 and words[row, letter] == code_at(text, position + letter):
            letter += 1
        if words[row, letter] == 0:
            return row
    return -1


@inline
def listed_end(text: Codes, position: int, words: Codes) -> int:
    row, letters = listed(text, position, words), 0
    while row >= 0 and words[row, letters] != 0:
        letters += 1
    return position + letters


@inline
def is_listed(text: Codes, start: int, end: int, words: Codes) -> bool:
    return end > start and listed_end(text, start, words) == end


@inline
def blank(text: Codes, start: int, end: int, kind: int) -> None:
    for position in range(start, end):
        text[position] = kind << KIND_SHIFT | ord(" ")


@inline
def starts_link(text: Codes, position: int) -> bool:
    return listed(text, position, _LINK_STARTS) >= 0


@inline
def link_end(folded: Folded, position: int, original: Codes) -> int:
    """By the original characters: a full-width comma ends a link, though it folds to ASCII."""
    end = position + 1
    while kind_at(folded.text, end) > LINE_BREAK and original[folded.starts[end]] < 127:
        end += 1
    return end


@inline
def name_end(text: Codes, position: int) -> int:
    """Of the characters that an account's name may have."""
    end = position
    while end - position < LONGEST_NAME and (
        kind_at(text, end) in (LETTER, DIGIT, IDEOGRAPH) or code_at(text, end) in (UNDERSCORE, HYPHEN)
    ):
        end += 1
    return end


@inline
def mention_end(text: Codes, position: int) -> int:
    """A Chinese name runs on into the message, so it counts only when a space, colon or @ closes it."""
    if position > 0 and kind_at(text, position - 1) in (LETTER, DIGIT):
        return position
    end, chinese = name_end(text, position + 1), False
    for letter in range(position + 1, end):
        chinese |= kind_at(text, letter) == IDEOGRAPH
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

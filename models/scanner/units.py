"""The scanner's first half: texts to units.

A unit is a CJK character, a word with its apostrophe, a number, a punctuation mark, an emoji or an
emoticon such as [捂脸]. Spaces, invisible characters, links and clearly delimited @mentions are skipped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Bytes, Codes, Flags, Ints, Keys, Rows
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.scanner import lexing
from tingfeng.models.scanner.alphabet import (
    DIGIT,
    EMOJI,
    IDEOGRAPH,
    INVISIBLE,
    KIND_SHIFT,
    LETTER,
    LINE_BREAK,
    SIZE,
    SPACE,
    STOP,
    Alphabet,
)
from tingfeng.models.scanner.lexing import code_at, kind_at

START = np.uint64(0x243F6A8885A308D3)
"""The key of nothing, which every unit and term extends."""
STEM = np.uint64(0x13198A2E03707344)
"""Starts the key of a word's first letters, to keep it apart from a whole word."""
PAIR = np.uint64(0xA4093822299F31D0)
"""Starts the key of a child–head pair, to keep it apart from two adjacent words."""
LONG_NUMBER = np.uint64(0x082EFA98EC4E6C89)
"""The one unit that stands for every phone, card and order number."""


@inline
def extend(key: np.uint64, part: np.uint64 | int) -> np.uint64:
    """The key of a sequence with one more part: a character of a unit, or a unit of a term."""
    mixed = (key * np.uint64(0x9E3779B97F4A7C15) + np.uint64(part)) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(29))


STEM_LETTERS = (3, 5)


class Units(NamedTuple):
    """The units of many texts, end to end. Row `r` holds those from `bounds[r, 0]` up to `bounds[r, 1]`."""

    bounds: Ints
    keys: Keys
    stems: Keys
    """(units, 2), for LETTER units: keys of the first letters, which `charge` shares with `charged`."""
    kinds: Bytes
    spans: Ints
    """(units, 2): start and end in the unit's own text, in code points."""
    ends_sentence: Flags


def split_units(texts: Sequence[str], alphabet: Alphabet, *, literal: bool = False) -> Units:
    """`literal` reads mentions, emoticons and long numbers as ordinary text, as watch words need."""
    return _split_units(*code_points(texts), alphabet.table, literal)


def code_points(texts: Sequence[str]) -> tuple[Codes, Ints]:
    """The texts end to end, as a kernel takes them, and each one's length."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return codes, np.fromiter(map(len, texts), np.int32, len(texts))


@kernel
def _split_units(codes: Codes, lengths: Ints, table: Codes, literal: bool) -> Units:
    bounds = np.empty((len(lengths), 2), np.int32)
    keys, stems = np.empty(len(codes), np.uint64), np.empty((len(codes), len(STEM_LETTERS)), np.uint64)
    kinds, ends_sentence = np.empty(len(codes), np.uint8), np.empty(len(codes), np.bool_)
    spans = np.empty((len(codes), 2), np.int32)
    text, places = np.empty(len(codes) + 1, np.uint32), np.empty(len(codes) + 1, np.int32)
    count = offset = 0
    for row in range(len(lengths)):
        size = _fold(codes, offset, lengths[row], table, text, places)
        bounds[row, 0] = first = count
        position = 0
        while position < size:
            kind, code, end = kind_at(text, position), code_at(text, position), position + 1
            key = extend(START, code)
            if kind != IDEOGRAPH:
                if kind == LETTER and lexing.starts_link(text, position):
                    # By the original characters: a full-width comma ends a link, though it folds to ASCII.
                    while end < size and 32 < codes[offset + places[end]] < 127:
                        end += 1
                    kind = SPACE
                elif kind == LETTER:
                    end = lexing.word_end(text, position)
                    for stem, letters in enumerate(STEM_LETTERS):
                        stems[count, stem] = _key(
                            text, position, min(end, position + letters), extend(STEM, letters)
                        )
                elif kind == DIGIT:
                    end = lexing.number_end(text, position)
                elif code == lexing.AT and not literal and lexing.mention_end(text, position) > position:
                    kind, end = SPACE, lexing.mention_end(text, position)
                elif (
                    code == lexing.OPEN_BRACKET and not literal and lexing.emoticon_end(text, position) > end
                ):
                    kind, end = EMOJI, lexing.emoticon_end(text, position)
                elif code == lexing.DOT and kind_at(text, end) <= LINE_BREAK:
                    kind = STOP
                if kind <= LINE_BREAK:
                    if kind == LINE_BREAK and count > first:
                        ends_sentence[count - 1] = True
                    position = end
                    continue
                key = _key(text, position, end, START)
                if kind == DIGIT and not literal and lexing.long_number_end(text, position) > position:
                    key, end = LONG_NUMBER, lexing.long_number_end(text, position)
            keys[count], kinds[count], ends_sentence[count] = key, kind, kind == STOP
            spans[count, 0], spans[count, 1] = places[position], places[end - 1] + 1
            count += 1
            position = end
        bounds[row, 1] = count
        offset += lengths[row]
    return Units(bounds, keys[:count], stems[:count], kinds[:count], spans[:count], ends_sentence[:count])


@inline
def _fold(codes: Codes, offset: int, length: int, table: Codes, text: Codes, places: Ints) -> int:
    """Fill `text` with one message's visible characters and `places` with where each was; return how many."""
    size = 0
    for place in range(length):
        code = codes[offset + place]
        text[size], places[size] = table[code if code < SIZE else 0], place
        size += text[size] >> KIND_SHIFT != INVISIBLE
    while size > 0 and kind_at(text, size - 1) <= LINE_BREAK:
        size -= 1
    text[size] = INVISIBLE
    return size


@inline
def _key(text: Codes, start: int, end: int, key: np.uint64) -> np.uint64:
    for position in range(start, end):
        key = extend(key, code_at(text, position))
    return key


def split_sentences(units: Units, rows: Rows) -> tuple[Units, Rows]:
    """The same units with a row for each sentence of the given rows, and each sentence's index in `rows`."""
    bounds, owners = _sentence_bounds(units.bounds, units.kinds, units.ends_sentence, rows)
    return units._replace(bounds=bounds), owners


@kernel
def _sentence_bounds(bounds: Ints, kinds: Bytes, ends_sentence: Flags, rows: Rows) -> tuple[Ints, Rows]:
    sentences, owners = np.empty((len(kinds), 2), np.int32), np.empty(len(kinds), np.intp)
    count = 0
    for index in range(len(rows)):
        start, end = bounds[rows[index], 0], bounds[rows[index], 1]
        stopped = False
        for unit in range(start, end):
            stopped |= ends_sentence[unit]
            # Further marks, as in "?!", and an emoji after them belong to the sentence before.
            if unit + 1 == end or (stopped and kinds[unit + 1] not in (STOP, EMOJI)):
                sentences[count, 0], sentences[count, 1], owners[count] = start, unit + 1, index
                count += 1
                start, stopped = unit + 1, False
    return sentences[:count], owners[:count]

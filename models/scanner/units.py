"""The scanner's first half: texts to units.

A unit is a CJK character, a word with its apostrophe, a number, a punctuation mark, an emoji or an
emoticon such as [捂脸]. Spaces, invisible characters, links and clearly delimited @mentions are skipped.
Model files store the 64-bit keys of units and terms, so those must never change.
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
from tingfeng.models.scanner.lexing import Folded, code_at, kind_at
from tingfeng.models.text.markup import blank_tags, decode_entities
from tingfeng.models.text.reposts import blank_quoted
from tingfeng.models.text.spelling import respell

START = np.uint64(0x243F6A8885A308D3)
"""The key of nothing, which every unit and term extends."""
STEM = np.uint64(0x13198A2E03707344)
"""Starts the key of a word's first letters, to keep it apart from a whole word."""
PAIR = np.uint64(0xA4093822299F31D0)
"""Starts the key of a child–head pair, to keep it apart from two adjacent words."""
LONG_NUMBER = np.uint64(0x082EFA98EC4E6C89)
"""The one unit that stands for every phone, card and order number."""
STEM_LETTERS = (3, 5)


@inline
def extend(key: np.uint64, part: np.uint64 | int) -> np.uint64:
    """The key of a sequence with one more part: a character of a unit, or a unit of a term."""
    mixed = (key * np.uint64(0x9E3779B97F4A7C15) + np.uint64(part)) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(29))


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
    """`literal` is for watch words. It keeps quoted posts and the author's spelling, and reads mentions,
    emoticons and long numbers as ordinary text."""
    return _split_units(*code_points(texts), alphabet.table, alphabet.reads_markup, literal)


def code_points(texts: Sequence[str]) -> tuple[Codes, Ints]:
    """The texts end to end, as a kernel takes them, and each one's length."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return codes, np.fromiter(map(len, texts), np.int32, len(texts))


@kernel
def _split_units(codes: Codes, lengths: Ints, table: Codes, reads_markup: bool, literal: bool) -> Units:
    room, longest = len(codes), 0
    for length in lengths:
        longest = max(longest, length)
    units = Units(
        np.empty((len(lengths), 2), np.int32),
        np.empty(room, np.uint64),
        np.empty((room, len(STEM_LETTERS)), np.uint64),
        np.empty(room, np.uint8),
        np.empty((room, 2), np.int32),
        np.empty(room, np.bool_),
    )
    folded, respelled = _room_for(longest), _room_for(2 * longest)
    count = offset = 0
    for row, length in enumerate(lengths):
        original = codes[offset : offset + length]
        units.bounds[row, 0], offset = count, offset + length
        size = _fold(original, table, folded)
        if reads_markup or literal:
            size = decode_entities(folded, size, table)
            blank_tags(folded.text, size)
        if reads_markup and not literal:
            blank_quoted(folded.text, size)
            respell(folded, size, original, respelled)
        count = _add_units(
            respelled if reads_markup and not literal else folded, original, literal, units, count
        )
        units.bounds[row, 1] = count
    bounds, keys, stems, kinds, spans, ends_sentence = units
    return Units(bounds, keys[:count], stems[:count], kinds[:count], spans[:count], ends_sentence[:count])


@kernel
def _room_for(characters: int) -> Folded:
    room = characters + 3  # For the end mark, and for trying a spelling out.
    return Folded(np.empty(room, np.uint32), np.empty(room, np.int32), np.empty(room, np.int32))


@inline
def _fold(original: Codes, table: Codes, folded: Folded) -> int:
    """Fill `folded` with the visible characters, and return how many there are."""
    text, starts, ends = folded
    size = 0
    for place in range(len(original)):
        code = original[place]
        text[size], starts[size], ends[size] = table[code if code < SIZE else 0], place, place + 1
        size += text[size] >> KIND_SHIFT != INVISIBLE  # Overwriting is cheaper than a branch.
    while size > 0 and kind_at(text, size - 1) <= LINE_BREAK:
        size -= 1
    text[size] = INVISIBLE
    return size


@inline
def _add_units(folded: Folded, original: Codes, literal: bool, units: Units, count: int) -> int:
    """Write one message's units from `count` on, and return the new count."""
    text, first, position = folded.text, count, 0
    while kind_at(text, position) != INVISIBLE:
        kind, key, end = kind_at(text, position), extend(START, code_at(text, position)), position + 1
        if kind != IDEOGRAPH:  # Most characters are, and need nothing more.
            kind, end = _lex(folded, position, original, literal)
            if kind <= LINE_BREAK:
                if kind == LINE_BREAK and count > first:
                    units.ends_sentence[count - 1] = True
                position = end
                continue
            key = _key(text, position, end, START)
            if kind == LETTER:
                for stem, letters in enumerate(STEM_LETTERS):
                    stop = min(end, position + letters)
                    units.stems[count, stem] = _key(text, position, stop, extend(STEM, letters))
            elif kind == DIGIT and not literal and lexing.long_number_end(text, position) > position:
                key, end = LONG_NUMBER, lexing.long_number_end(text, position)
        units.keys[count], units.kinds[count], units.ends_sentence[count] = key, kind, kind == STOP
        units.spans[count, 0], units.spans[count, 1] = folded.starts[position], folded.ends[end - 1]
        count, position = count + 1, end
    return count


@inline
def _lex(folded: Folded, position: int, original: Codes, literal: bool) -> tuple[int, int]:
    """The kind and the end of what starts here. What is skipped counts as a space."""
    text = folded.text
    kind, code = kind_at(text, position), code_at(text, position)
    if kind == LETTER and lexing.starts_link(text, position):
        return SPACE, lexing.link_end(folded, position, original)
    if kind == LETTER:
        return kind, lexing.word_end(text, position)
    if kind == DIGIT:
        return kind, lexing.number_end(text, position)
    if code == lexing.AT and not literal and lexing.mention_end(text, position) > position:
        return SPACE, lexing.mention_end(text, position)
    if code == lexing.OPEN_BRACKET and not literal and lexing.emoticon_end(text, position) > position:
        return EMOJI, lexing.emoticon_end(text, position)
    return STOP if code == lexing.DOT and kind_at(text, position + 1) <= LINE_BREAK else kind, position + 1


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

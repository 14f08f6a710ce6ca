"""Markup that crawlers and speech recognisers leave in a text: HTML entities, tags and timestamps."""

from html.entities import name2codepoint

import numpy as np

from tingfeng.models.arrays import Codes
from tingfeng.models.kernel import inline, subroutine
from tingfeng.models.scanner.alphabet import DIGIT, INVISIBLE, KIND_SHIFT, LETTER, LINE_BREAK, SIZE, SPACE
from tingfeng.models.scanner.lexing import (
    CLOSE_BRACKET,
    COLON,
    OPEN_BRACKET,
    Folded,
    blank,
    code_at,
    emoticon_end,
    is_listed,
    kind_at,
    listed,
    listed_end,
    spellings,
    word_end,
)

_AMPERSAND, _BAR, _CLOSE, _EQUALS, _HASH, _OPEN, _SEMICOLON, _SLASH = map(ord, "&|>=#<;/")
_ENTITIES = {f"{name};": code for name, code in name2codepoint.items() if name.islower()} | {"apos;": 39}
_ENTITY_NAMES, _ESCAPED_AGAIN = spellings(" ".join(_ENTITIES)), spellings("amp;")
_ENTITY_CODES = np.array([_ENTITIES[name] for name in sorted(_ENTITIES, key=len, reverse=True)])
_WINDOWS_APOSTROPHE = 146

_BLOCK_TAGS = spellings("br p div li ul ol tr td th table hr blockquote pre h body html")
_INLINE_TAGS = spellings("a b i u s em strong span font img sup sub small big code mark del ins center")
_SOUNDS = spellings(
    """unk sil noise spn music inaudible unintelligible crosstalk silence pause blank_audio vocalized-noise
    噪音 噪声 静音 杂音 听不清"""
)
_ALT = spellings("alt=\" alt=' alt=")
_IN_A_TIME = spellings("ms --> : . , - ~ s")


@subroutine
def decode_entities(folded: Folded, size: int, table: Codes) -> int:
    """Put each entity's character in its place, and return the new size."""
    text, starts, ends = folded
    position = kept = 0
    while position < size:
        entry, end = text[position], position + 1
        if code_at(text, position) == _AMPERSAND:
            code, end = _entity(text, position + 1)
            entry = table[code if code < SIZE else 0]
        text[kept], starts[kept], ends[kept] = entry, starts[position], ends[end - 1]
        kept += entry >> KIND_SHIFT != INVISIBLE
        position = end
    text[kept] = INVISIBLE
    return kept


@subroutine
def _entity(text: Codes, position: int) -> tuple[int, int]:
    """The character and the end of what follows an ampersand, which may have been escaped several times."""
    while listed(text, position, _ESCAPED_AGAIN) >= 0:
        position = listed_end(text, position, _ESCAPED_AGAIN)
    if code_at(text, position) != _HASH:
        name = listed(text, position, _ENTITY_NAMES) if kind_at(text, position) == LETTER else -1
        return _ENTITY_CODES[name] if name >= 0 else _AMPERSAND, listed_end(text, position, _ENTITY_NAMES)
    base = 16 if code_at(text, position + 1) == ord("x") else 10
    first = end = position + 1 + (base == 16)
    code = 0
    while end - first < 8 and _digit(code_at(text, end)) < base:
        code, end = code * base + _digit(code_at(text, end)), end + 1
    if end == first or code_at(text, end) != _SEMICOLON:
        return _AMPERSAND, position
    return ord("'") if code == _WINDOWS_APOSTROPHE else code, end + 1


@inline
def _digit(code: int) -> int:
    """Its value, or too much for any base."""
    if code >= ord("a"):
        return code - ord("a") + 10
    return code - ord("0") if ord("0") <= code <= ord("9") else 99


@subroutine
def blank_tags(text: Codes, size: int) -> None:
    """Other text in angle or square brackets, such as a title, stays."""
    for position in range(size):
        code = code_at(text, position)
        if code == _OPEN:
            _blank_tag(text, position)
        elif code == OPEN_BRACKET:
            end = max(_time_end(text, position + 1), listed_end(text, position + 1, _SOUNDS))
            if end > position + 1 and code_at(text, end) == CLOSE_BRACKET:
                blank(text, position, end + 1, SPACE)


@subroutine
def _blank_tag(text: Codes, start: int) -> None:
    name = start + 1 + (code_at(text, start + 1) == _SLASH)
    end, has_attributes = name, False
    while kind_at(text, end) != INVISIBLE and code_at(text, end) not in (_OPEN, _CLOSE):
        has_attributes |= code_at(text, end) == _EQUALS
        end += 1
    if code_at(text, end) != _CLOSE:
        return
    name_end = word_end(text, name)
    well_formed = has_attributes or end - name_end <= 2  # As in <br /> and <h1>.
    if well_formed and is_listed(text, name, name_end, _BLOCK_TAGS):
        blank(text, start, end + 1, LINE_BREAK)
    elif well_formed and is_listed(text, name, name_end, _INLINE_TAGS):
        # Weibo draws an emoticon as an image, with the emoticon as its `alt`.
        for position in range(name_end, end):
            alt = listed_end(text, position, _ALT)
            if alt > position and code_at(text, alt) == OPEN_BRACKET and emoticon_end(text, alt) > alt:
                blank(text, start, alt, SPACE)
                start = emoticon_end(text, alt)
        blank(text, start, end + 1, SPACE)
    elif code_at(text, name) == code_at(text, end - 1) == _BAR or is_listed(text, name, end, _SOUNDS):
        blank(text, start, end + 1, SPACE)


@subroutine
def _time_end(text: Codes, start: int) -> int:
    """Of 00:01, 0ms - 900ms or 00:00.000 --> 00:02.500."""
    end, is_time = start, False
    while kind_at(text, start) == DIGIT:
        if kind_at(text, end) in (DIGIT, SPACE):
            end += 1
        elif listed(text, end, _IN_A_TIME) >= 0:
            is_time |= kind_at(text, end) == LETTER or code_at(text, end) == COLON
            end = listed_end(text, end, _IN_A_TIME)
        else:
            break
    return end if is_time else start

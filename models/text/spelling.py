"""How people type on social media, respelled so that a model needs to know each thing in one form only."""

import re

import numpy as np

from tingfeng.models.arrays import Codes
from tingfeng.models.kernel import inline, subroutine
from tingfeng.models.scanner.alphabet import DIGIT, EMOJI, IDEOGRAPH, INVISIBLE, KIND_SHIFT, LETTER, SPACE
from tingfeng.models.scanner.lexing import (
    AT,
    COLON,
    OPEN_BRACKET,
    UNDERSCORE,
    Folded,
    code_at,
    emoticon_end,
    kind_at,
    link_end,
    listed,
    listed_end,
    mention_end,
    name_end,
    spellings,
    starts_link,
    word_end,
)
from tingfeng.models.text.word_lists import DOUBLED, FACES, IN_HASHTAGS, IN_REMARKS

_EMOJI_OF_FACE = {face: emoji for emoji, faces in FACES.items() for face in faces.split()}
_FACES = spellings(" ".join(_EMOJI_OF_FACE))
_EMOJI = np.array([ord(_EMOJI_OF_FACE[face]) for face in sorted(_EMOJI_OF_FACE, key=len, reverse=True)])
_STARTS_A_FACE = np.isin(np.arange(128), _FACES[:, 0])
_DOUBLED = spellings(
    " ".join(word[: pair.end() + 1] for word in DOUBLED.split() for pair in re.finditer(r"(.)\1", word))
)
"""The start of each word, up to the letter after its double one."""
_IN_HASHTAGS, _IN_REMARKS, _REPLY = spellings(IN_HASHTAGS), spellings(IN_REMARKS), spellings("回复")
_HASH, _SPACE = ord("#"), SPACE << KIND_SHIFT | ord(" ")
_SHORT_NAME, _LONGEST_FACE = 4, 16


@subroutine
def respell(folded: Folded, size: int, original: Codes, out: Folded) -> int:
    """Fill `out`, which needs twice the room, and return its size."""
    text, position, count, last_word = folded.text, 0, 0, _last_word(folded, size, original)
    while position < size:
        kind, code, end = kind_at(text, position), code_at(text, position), position + 1
        if kind == IDEOGRAPH:
            count = _copy(folded, position, end, out, count)
        elif _is_face(text, position):
            face, end = listed(text, position, _FACES), _face_end(text, position)
            count = _put(EMOJI << KIND_SHIFT | _EMOJI[face], folded, position, end, out, count)
        elif kind == LETTER and starts_link(text, position):
            end = link_end(folded, position, original)
            count = _put(_SPACE, folded, position, end, out, count)
        elif kind == LETTER:
            end = word_end(text, position)
            count = _unstretched(folded, position, end, out, count)
        elif code == _HASH and kind_at(text, end) == LETTER:
            end, count = _hashtag(folded, end, original, out, _copy(folded, position, end, out, count))
        elif code == AT and mention_end(text, position) > position:
            # Of a name that may be a remark, only the @ is dropped.
            end = end if _may_be_a_remark(text, position, last_word) else mention_end(text, position)
            count = _put(_SPACE, folded, position, end, out, count)
        elif code == OPEN_BRACKET and emoticon_end(text, position) > position:
            end = emoticon_end(text, position)
            # Xiaohongshu's [赞R] is everyone else's [赞].
            marked = code_at(text, end - 2) == ord("r") and kind_at(text, end - 3) == IDEOGRAPH
            count = _copy(folded, end - 1, end, out, _copy(folded, position, end - 1 - marked, out, count))
        else:
            count = _copy(folded, position, end, out, count)
        position = end
    out.text[count] = INVISIBLE
    return count


@inline
def _put(entry: int, folded: Folded, start: int, end: int, out: Folded, count: int) -> int:
    out.text[count], out.starts[count], out.ends[count] = entry, folded.starts[start], folded.ends[end - 1]
    return count + 1


@inline
def _copy(folded: Folded, start: int, end: int, out: Folded, count: int) -> int:
    for position in range(start, end):
        count = _put(folded.text[position], folded, position, position + 1, out, count)
    return count


@inline
def _is_face(text: Codes, position: int) -> bool:
    code = code_at(text, position)
    if code >= len(_STARTS_A_FACE) or not _STARTS_A_FACE[code]:
        return False
    if kind_at(text, position) == LETTER and word_end(text, position) > position + 3:
        return False
    end = _face_end(text, position)
    if end == position or kind_at(text, end) in (LETTER, DIGIT):
        return False
    # 缺点：（无） holds no face.
    return kind_at(text, end) != IDEOGRAPH or code_at(text, end - 1) not in (ord("("), ord("/"))


@subroutine
def _face_end(text: Codes, position: int) -> int:
    end = listed_end(text, position, _FACES)
    while position < end < position + _LONGEST_FACE and code_at(text, end) == code_at(text, end - 1):
        end += 1
    return end


@subroutine
def _unstretched(folded: Folded, start: int, end: int, out: Folded, count: int) -> int:
    """Three or more of a letter become one, as in haaaate, or two where a common word has two: goooood."""
    text, position, first = folded.text, start, count
    while position < end:
        run = position + 1
        while run < end and text[run] == text[position]:
            run += 1
        if run - position < 3 or run - position == end - start:
            count = _copy(folded, position, run, out, count)
        else:
            doubled = _put(text[position], folded, position, position + 1, out, count)
            _put(text[position], folded, position, run, out, doubled)
            out.text[doubled + 1], out.text[doubled + 2] = text[run] if run < end else INVISIBLE, INVISIBLE
            keeps_two = listed_end(out.text, first, _DOUBLED) == doubled + 1 + (run < end)
            count = doubled + 1 if keeps_two else _put(text[position], folded, position, run, out, count)
        position = run
    return count


@subroutine
def _hashtag(folded: Folded, start: int, original: Codes, out: Folded, count: int) -> tuple[int, int]:
    """Write the words of #SoBad, #so_bad or #sobad. Return the end of the tag, and the new count."""
    text, end = folded.text, start
    while kind_at(text, end) == LETTER or code_at(text, end) == UNDERSCORE:
        end += 1
    known = start
    while known < end and listed(text, known, _IN_HASHTAGS) >= 0:
        known = listed_end(text, known, _IN_HASHTAGS)
    while start < end:
        cut = (
            listed_end(text, start, _IN_HASHTAGS)
            if known == end
            else _next_word(folded, start, end, original)
        )
        if code_at(text, start) != UNDERSCORE:
            count = _put(_SPACE, folded, start, cut, out, _unstretched(folded, start, cut, out, count))
        start = cut
    return end, count


@subroutine
def _next_word(folded: Folded, start: int, end: int, original: Codes) -> int:
    for position in range(start + 1, end):
        if UNDERSCORE in (code_at(folded.text, position - 1), code_at(folded.text, position)):
            return position
        if _is_capital(folded, position, original) and not (
            _is_capital(folded, position - 1, original)
            and (position + 1 == end or _is_capital(folded, position + 1, original))
        ):
            return position
    return end


@inline
def _is_capital(folded: Folded, position: int, original: Codes) -> bool:
    return bool(ord("A") <= original[folded.starts[position]] <= ord("Z"))


@subroutine
def _may_be_a_remark(text: Codes, at: int, last_word: int) -> bool:
    """Chinese has no spaces, so what looks like a name may be @青云客服信号太差了."""
    end, ideographs, marked = name_end(text, at + 1), 0, False
    for position in range(at + 1, end):
        ideographs += kind_at(text, position) == IDEOGRAPH
        marked |= listed(text, position, _IN_REMARKS) >= 0
    if ideographs == 0 or (at >= 2 and listed(text, at - 2, _REPLY) >= 0):
        return False
    return marked or end > last_word or (ideographs > _SHORT_NAME and code_at(text, end) != COLON)


@subroutine
def _last_word(folded: Folded, size: int, original: Codes) -> int:
    """Where the last word is, leaving out links, names and #topics#. Only a text with an @ needs it."""
    text, position, last, in_topic = folded.text, 0, -1, False
    while position < size and code_at(text, position) != AT:
        position += 1
    while position < size:
        if code_at(text, position) == AT:
            position = name_end(text, position + 1)
        elif kind_at(text, position) == LETTER and starts_link(text, position):
            position = link_end(folded, position, original)
        else:
            in_topic ^= code_at(text, position) == _HASH
            if kind_at(text, position) in (IDEOGRAPH, LETTER) and not in_topic:
                last = position
            position += 1
    return last

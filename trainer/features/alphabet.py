"""Building the fold table from Unicode's and OpenCC's data."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from tingfeng.models.scanner import alphabet
from tingfeng.models.scanner.alphabet import Alphabet

_LOOK_ALIKES = dict(zip("’‘`´ʼ“”„‐‑–−妳", "'''''\"\"\"----你", strict=True))
_STOPS = "。!?;…‼⁉⁈⁇"
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_EMOJI_BLOCKS = range(0x1F000, 0x1FB00)
_WIDE_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC")


@cache
def build_alphabet() -> Alphabet:
    characters = [chr(code) for code in range(alphabet.SIZE)]
    folded = [_fold(character) for character in characters]
    kinds = [_kind(character) for character in folded]
    han = sorted({character for character in folded if unicodedata.category(character) == "Lo"})
    # One character a line, so that OpenCC's phrase rules stay out of it.
    converted = opencc.OpenCC("t2s").convert("\n".join(han)).split("\n")
    simplified = {old: new for old, new in zip(han, converted, strict=True) if len(new) == 1}
    codes = np.array([ord(simplified.get(character, character)) for character in folded])
    return Alphabet(
        (codes - np.arange(alphabet.SIZE)).astype(np.int32), np.array(kinds, np.uint8), reads_markup=True
    )


def _fold(character: str) -> str:
    """One character for one, so that a folded text keeps its offsets."""
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    folded = unicodedata.normalize("NFKC", character).lower()
    decomposed = unicodedata.normalize("NFD", folded)
    if decomposed[0].isascii() and all(map(unicodedata.combining, decomposed[1:])):
        return _LOOK_ALIKES.get(decomposed[0], decomposed[0])
    return folded if len(folded) == 1 else character


def _kind(character: str) -> int:
    category, code = unicodedata.category(character), ord(character)
    if character in _LINE_BREAKS:
        return alphabet.LINE_BREAK
    if character.isspace():
        return alphabet.SPACE
    if character in _STOPS:
        return alphabet.STOP
    if code in _SKIN_TONES or character == "\ufffd":
        return alphabet.INVISIBLE
    # Whole blocks, to take in emoji that are newer than this Python.
    if category == "So" or code in _EMOJI_BLOCKS:
        return alphabet.EMOJI
    if category[0] in "CM":
        return alphabet.INVISIBLE
    if category == "Nd":
        return alphabet.DIGIT
    if category[0] == "L" or category == "Nl":
        return (
            alphabet.IDEOGRAPH
            if unicodedata.name(character, "").startswith(_WIDE_SCRIPTS)
            else alphabet.LETTER
        )
    return alphabet.PUNCTUATION

"""The 64-bit keys that stand for units and terms. Model files store them, so they must never change."""

import numpy as np

from tingfeng.models.kernel import inline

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

"""Marking whom a text is to be judged towards. The name is replaced, so that it cannot sway the label."""

from collections.abc import Iterable

import numpy as np

from tingfeng.models.arrays import Ints
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.alphabet import PUNCTUATION, STOP
from tingfeng.models.scanner.units import START, Units, extend

SUBJECT, OTHER_SUBJECT = "⌖", "⌗"
_SUBJECT = ord(SUBJECT)
_FARTHEST, _MOST_CLAUSES = 12, 2
PLACES_TO_A_SUBJECT = 2 + 2 * _FARTHEST * (_MOST_CLAUSES + 1)

Span = tuple[int, int]


def mark_subject(text: str, own: Iterable[Span], others: Iterable[Span] = ()) -> str:
    """The text with one mark for each mention of the subject, and another for those of other subjects."""
    pieces, done = [], 0
    for (start, end), mark in sorted(
        [(span, SUBJECT) for span in own] + [(span, OTHER_SUBJECT) for span in others]
    ):
        if start >= done:
            pieces += [text[done:start], mark]
            done = end
    return "".join(pieces) + text[done:]


@kernel
def subject_places(units: Units) -> Ints:
    """For each unit, a number for its side of the nearest mark, its distance, and the clauses between.

    The mark itself is 1. In a row without a mark, every unit is 0.
    """
    places, nearest = np.zeros(len(units.keys), np.int32), np.full(len(units.keys), 1 << 30)
    mark = extend(START, _SUBJECT)
    for row in range(len(units.bounds)):
        first, end = units.bounds[row, 0], units.bounds[row, 1]
        for side in range(2):
            distance, clauses = -1, 0
            for step in range(end - first):
                unit = end - 1 - step if side else first + step
                if units.keys[unit] == mark:
                    distance, clauses, places[unit] = 0, 0, 1
                elif distance >= 0:
                    distance += 1
                    if distance < nearest[unit]:
                        ring = side * (_MOST_CLAUSES + 1) + min(clauses, _MOST_CLAUSES)
                        nearest[unit], places[unit] = (
                            distance,
                            1 + ring * _FARTHEST + min(distance, _FARTHEST),
                        )
                    clauses += units.kinds[unit] in (PUNCTUATION, STOP)
    return places

"""From what each match contributed to phrases that a person can read.

A match's contribution is spread evenly over its units. The strongest matches, merged where they overlap,
mark the phrases, and a phrase weighs what its units do. So the weights are true contributions.
"""

from typing import NamedTuple

import numpy as np

from tingfeng.models.alphabet import DIGIT, IDEOGRAPH
from tingfeng.models.arrays import Bytes, Floats, Ints, Rows
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.units import Units
from tingfeng.models.vocabulary import Matches

MOST_PHRASES = 3
_STRONG = 0.4
"""A match marks a phrase when it weighs this much of the message's strongest."""
_NO_PAIR = np.iinfo(np.int32).max


class Spans(NamedTuple):
    """Weighted stretches of text, sorted by row."""

    rows: Rows
    starts: Ints
    ends: Ints
    weights: Floats


@kernel
def strongest_phrases(units: Units, matches: Matches, match_leads: Floats) -> Spans:
    """Up to `MOST_PHRASES` a row, the heaviest first."""
    bounds, kinds, spans = units.bounds, units.kinds, units.spans
    shares, reaches = _mark(bounds, kinds, matches, match_leads)
    room = len(bounds) * MOST_PHRASES + 1
    rows, starts, ends = np.empty(room, np.intp), np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room)
    count = 0
    for row in range(len(bounds)):
        kept, unit, reach = 0, bounds[row, 0], 0
        while unit < bounds[row, 1]:
            first, weight = unit, 0.0
            reach = max(reach, reaches[unit])
            while unit < reach and kinds[unit] >= DIGIT:
                weight += shares[unit]
                unit += 1
                # A neighbour that pulls the same way joins in, so 不 and 好吃 read as one phrase.
                if unit < bounds[row, 1] and (unit < reach or shares[unit] * weight > 0):
                    reach = max(reach, reaches[unit])
            if unit == first:
                unit += 1
                continue
            place = count + kept
            while place > count and abs(weight) > abs(weights[place - 1]):
                starts[place], ends[place], weights[place] = (
                    starts[place - 1],
                    ends[place - 1],
                    weights[place - 1],
                )
                place -= 1
            starts[place], ends[place], weights[place] = spans[first, 0], spans[unit - 1, 1], weight
            kept = min(kept + 1, MOST_PHRASES)
        for _ in range(kept):
            rows[count] = row
            count += 1
    return Spans(rows[:count], starts[:count], ends[:count], weights[:count])


@kernel
def _mark(bounds: Ints, kinds: Bytes, matches: Matches, match_leads: Floats) -> tuple[Floats, Ints]:
    """For each unit: its share of the lead, and the end of the longest strong match that starts there."""
    offsets, terms, firsts, lengths = matches.offsets, matches.terms, matches.firsts, matches.lengths
    steps, reaches = np.zeros(len(kinds) + 1), np.zeros(len(kinds), np.int32)
    pairs = np.full(len(kinds) + 1, _NO_PAIR, np.int32)
    shares = np.zeros(len(kinds))
    for row in range(len(bounds)):
        start, end = np.uint32(bounds[row, 0]), np.uint32(bounds[row, 1])
        strongest = 0.0
        for match in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            first, length, lead = np.uint32(firsts[match]), lengths[match], match_leads[match]
            steps[first] += lead / length
            steps[first + length] -= lead / length
            strongest = max(strongest, abs(lead))
            if length == 2:
                pairs[first] = terms[match]
        share = steps[end] = 0.0
        for unit in range(start, end):
            shares[unit] = share = share + steps[unit]
        for match in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            if abs(match_leads[match]) > _STRONG * strongest:
                left, right = np.int64(firsts[match]), np.int64(firsts[match]) + lengths[match]
                left -= left > start and _inside_word(left, kinds, pairs)
                right += right < end and _inside_word(right, kinds, pairs)
                reaches[left] = max(reaches[left], right)
    return shares, reaches


@inline
def _inside_word(unit: np.int64, kinds: Bytes, pairs: Ints) -> bool:
    """Whether a cut before this unit would split a Chinese word, as in 半小|时.

    Terms are numbered from the most frequent, and a word is a commoner pair than those that straddle it.
    """
    if kinds[unit - 1] != IDEOGRAPH or kinds[unit] != IDEOGRAPH:
        return False
    return bool(pairs[unit - 1] < min(pairs[unit - 2], pairs[unit]))

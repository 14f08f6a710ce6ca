"""One pass over a batch of texts. Every classifier is arithmetic on what it finds."""

from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Weights
from tingfeng.models.kernel import kernel
from tingfeng.models.units import Units
from tingfeng.models.vocabulary import Matches, Vocabulary


class Counts(NamedTuple):
    """How often each row holds each feature, as compressed sparse rows, in order of first occurrence."""

    offsets: Ints
    features: Ints
    values: Weights
    sizes: Ints
    """The number of units in each row."""


class Scan(NamedTuple):
    units: Units
    matches: Matches
    counts: Counts
    """With a feature for each term of the vocabulary."""


def scan(units: Units, vocabulary: Vocabulary) -> Scan:
    matches = vocabulary.match(units)
    return Scan(units, matches, count(matches.offsets, matches.terms, units.bounds, vocabulary.size))


@kernel
def count(offsets: Ints, features: Ints, bounds: Ints, width: int) -> Counts:
    """Tally the features, each below `width`, that occur in each row. Negative ones are left out."""
    new_offsets, sizes = np.zeros(len(offsets), np.int32), np.empty(len(bounds), np.int32)
    distinct, values = np.zeros(len(features) + 1, np.int32), np.zeros(len(features) + 1, np.float32)
    # Where each feature was last put. It is never cleared: a stale place fails the check below.
    places = np.empty(width, np.uint32)
    total = np.uint32(0)
    for row in range(len(bounds)):
        start = total
        for index in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            feature = features[index]
            if feature >= 0:
                place = min(places[np.uint32(feature)], total)
                new = (place < start) | (place == total) | (distinct[place] != feature)
                place = total if new else place
                places[np.uint32(feature)], distinct[place] = place, feature
                values[place] += 1
                total = np.uint32(total + new)
        new_offsets[row + 1], sizes[row] = total, bounds[row, 1] - bounds[row, 0]
    return Counts(new_offsets, distinct[:total], values[:total], sizes)


@kernel
def share_out(amounts: Floats, counts: Counts, offsets: Ints, features: Ints, width: int) -> Floats:
    """The reverse of `count`: divide each entry's amount equally among the occurrences counted into it."""
    shares, share_of_feature = np.zeros(len(features)), np.empty(width)
    for row in range(len(counts.sizes)):
        for entry in range(counts.offsets[row], counts.offsets[row + 1]):
            if counts.features[entry] < width:
                share_of_feature[counts.features[entry]] = amounts[entry] / counts.values[entry]
        for index in range(offsets[row], offsets[row + 1]):
            if 0 <= features[index] < width:
                shares[index] = share_of_feature[features[index]]
    return shares

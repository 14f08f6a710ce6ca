"""One pass over a batch of texts. Every classifier is arithmetic on what it finds."""

from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Ints, Weights
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.units import Units
from tingfeng.models.scanner.vocabulary import Matches, Vocabulary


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
    """Count the features, each below `width`, that occur in each row. Negative ones are left out."""
    new_offsets, sizes = np.zeros(len(offsets), np.int32), np.empty(len(bounds), np.int32)
    distinct, values = np.empty(len(features) + 1, np.int32), np.zeros(len(features) + 1, np.float32)
    # One past where each feature was last put. Clearing only what will be read keeps a single text cheap.
    places = np.empty(width, np.uint32)
    for feature in features:
        places[np.uint32(max(feature, 0))] = 0
    total = np.uint32(0)
    for row in range(len(bounds)):
        start = total
        for index in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            feature = features[index]
            if feature >= 0:
                distinct[total] = feature
                place = places[np.uint32(feature)]
                new = place <= start
                total = np.uint32(total + new)
                places[np.uint32(feature)] = place = max(place, np.uint32(total * new))
                values[np.uint32(place - 1)] += 1
        new_offsets[row + 1], sizes[row] = total, bounds[row, 1] - bounds[row, 0]
    return Counts(new_offsets, distinct[:total], values[:total], sizes)

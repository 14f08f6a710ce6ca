"""The one serving form of every linear classifier: count transform, norm, weights and bias."""

from dataclasses import dataclass
from enum import IntEnum
from math import log, sqrt

import numpy as np

from tingfeng.models.arrays import Floats, Rows, Weights
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.scan import Counts


class Transform(IntEnum):
    """What n occurrences of a feature count as."""

    BINARY = 0
    COUNT = 1
    LOG = 2
    """1 + log n."""


class Norm(IntEnum):
    """What a message's features are divided by."""

    NONE = 0
    L1 = 1
    L2 = 2
    LENGTH = 3
    """Its number of units."""


_BINARY, _COUNT = Transform.BINARY.value, Transform.COUNT.value
_NONE, _L1, _L2 = Norm.NONE.value, Norm.L1.value, Norm.L2.value


@dataclass(frozen=True, eq=False)
class Scorer:
    """score(class) = Σ transform(count) · weights[feature, class] / norm + bias[class].

    The L1 and L2 norms are those of transform(count) · scales[feature]. `weights` includes the scales.
    """

    transform: int
    norm: int
    scales: Weights
    """(features,), or empty when the norm does not use it."""
    weights: Weights
    """(features, classes)."""
    bias: Floats

    def score(self, counts: Counts, rows: Rows) -> Floats:
        """(len(rows), classes)."""
        return _score(counts, rows, self.transform, self.norm, self.scales, self.weights, self.bias)

    def leads(self, counts: Counts, rows: Rows, winners: Rows, losers: Rows) -> Floats:
        """For each entry of `counts`, what it adds to its row's winning score less its losing one."""
        values = feature_values(counts, rows, self.transform, self.norm, self.scales)
        return _leads(counts, rows, values, self.weights, winners, losers)


@inline
def _transformed(count: float, transform: int) -> float:
    if transform == _BINARY or count == 1:
        return 1.0
    return count if transform == _COUNT else 1.0 + log(count)


@inline
def _divisor(counts: Counts, row: int, transform: int, norm: int, scales: Weights) -> float:
    if norm == _NONE:
        return 1.0
    total = float(counts.sizes[row])
    if norm in (_L1, _L2):
        total = 0.0
        for entry in range(np.uint32(counts.offsets[row]), np.uint32(counts.offsets[row + 1])):
            value = _transformed(counts.values[entry], transform) * scales[np.uint32(counts.features[entry])]
            total += value * value if norm == _L2 else abs(value)
    return 1.0 if total == 0 else sqrt(total) if norm == _L2 else total


@kernel
def feature_values(counts: Counts, rows: Rows, transform: int, norm: int, scales: Weights) -> Floats:
    """transform(count) / norm for each entry of `counts` in the given rows, and 0 for the others."""
    values = np.zeros(len(counts.values))
    for row in rows:
        divisor = _divisor(counts, row, transform, norm, scales)
        for entry in range(counts.offsets[row], counts.offsets[row + 1]):
            values[entry] = _transformed(counts.values[entry], transform) / divisor
    return values


@kernel
def _score(
    counts: Counts, rows: Rows, transform: int, norm: int, scales: Weights, weights: Weights, bias: Floats
) -> Floats:
    offsets, features, values = counts.offsets, counts.features, counts.values
    classes = len(bias)
    scores = np.zeros((len(rows), classes))
    for index, row in enumerate(rows):
        entries = range(np.uint32(offsets[row]), np.uint32(offsets[row + 1]))
        if classes == 2:  # Sums held in registers are several times faster than a loop over two classes.
            first = second = 0.0
            for entry in entries:
                value, feature = _transformed(values[entry], transform), np.uint32(features[entry])
                first += value * weights[feature, 0]
                second += value * weights[feature, 1]
            scores[index, 0], scores[index, 1] = first, second
        else:
            for entry in entries:
                value, feature = _transformed(values[entry], transform), np.uint32(features[entry])
                for label in range(classes):
                    scores[index, label] += value * weights[feature, label]
        share = 1 / _divisor(counts, row, transform, norm, scales)
        for label in range(classes):
            scores[index, label] = scores[index, label] * share + bias[label]
    return scores


@kernel
def _leads(counts: Counts, rows: Rows, values: Floats, weights: Weights, winners: Rows, losers: Rows) -> Floats:
    for index, row in enumerate(rows):
        for entry in range(counts.offsets[row], counts.offsets[row + 1]):
            feature = counts.features[entry]
            values[entry] *= np.float64(weights[feature, winners[index]]) - weights[feature, losers[index]]
    return values

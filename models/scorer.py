"""The one serving form of every linear classifier: count transform, norm, weights and bias."""

from dataclasses import dataclass, replace
from enum import IntEnum
from math import log, sqrt

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Rows, Weights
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
    Features past the last row of `weights` are ignored, which lets scorers share a larger vocabulary.
    """

    transform: int
    norm: int
    scales: Weights
    """(features,)."""
    weights: Weights
    """(features, classes)."""
    bias: Floats

    def score(self, counts: Counts, rows: Rows) -> Floats:
        """(len(rows), classes)."""
        return _score(counts, rows, self.transform, self.norm, self.scales, self.weights, self.bias)

    def taking(self, features: Ints) -> "Scorer":
        """A scorer whose feature `f` is this one's `features[f]`, or counts as nothing where it has none."""
        known = (features >= 0) & (features < len(self.weights))
        rows = np.where(known, features, 0)
        scales, weights = (
            np.where(known, self.scales[rows], 0),
            np.where(known[:, None], self.weights[rows], 0),
        )
        return replace(self, scales=scales, weights=weights)

    def add_leads(
        self, leads: Floats, counts: Counts, rows: Rows, winners: Ints, losers: Ints, shares: Floats
    ) -> None:
        """Add to `leads`, for each entry of `counts` in the given rows, that row's share of what the entry
        gives the winner's score over the loser's. `winners` and `losers` cover all rows."""
        _add_leads(
            leads, counts, rows, self.transform, self.norm, self.scales, self.weights, winners, losers, shares
        )


@inline
def _transformed(count: float, transform: int) -> float:
    if transform == _BINARY or count == 1:
        return 1.0
    return count if transform == _COUNT else 1.0 + log(count)


@inline
def _entry(feature: int, count: float, transform: int, width: int) -> tuple[float, np.uint32]:
    """A value and a row of weights. A feature past the last row counts as nothing, without a branch."""
    return _transformed(count, transform) * (feature < width), np.uint32(min(feature, width - 1))


@inline
def _divisor(counts: Counts, row: int, transform: int, norm: int, scales: Weights) -> float:
    if norm == _NONE:
        return 1.0
    total = float(counts.sizes[row])
    if norm in (_L1, _L2):
        total = 0.0
        for entry in range(np.uint32(counts.offsets[row]), np.uint32(counts.offsets[row + 1])):
            value, feature = _entry(counts.features[entry], counts.values[entry], transform, len(scales))
            value *= scales[feature]
            total += value * value if norm == _L2 else abs(value)
    return 1.0 if total == 0 else sqrt(total) if norm == _L2 else total


@kernel
def feature_values(counts: Counts, transform: int, norm: int, scales: Weights) -> Floats:
    """transform(count) · scale / norm for each entry of `counts`: what a classifier is fitted on."""
    values = np.empty(len(counts.values))
    for row in range(len(counts.sizes)):
        divisor = _divisor(counts, row, transform, norm, scales)
        for entry in range(counts.offsets[row], counts.offsets[row + 1]):
            values[entry] = (
                _transformed(counts.values[entry], transform) * scales[counts.features[entry]] / divisor
            )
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
                value, feature = _entry(features[entry], values[entry], transform, len(weights))
                first += value * weights[feature, 0]
                second += value * weights[feature, 1]
            scores[index, 0], scores[index, 1] = first, second
        else:
            for entry in entries:
                value, feature = _entry(features[entry], values[entry], transform, len(weights))
                for label in range(classes):
                    scores[index, label] += value * weights[feature, label]
        share = 1 / _divisor(counts, row, transform, norm, scales)
        for label in range(classes):
            scores[index, label] = scores[index, label] * share + bias[label]
    return scores


@kernel
def _add_leads(
    leads: Floats,
    counts: Counts,
    rows: Rows,
    transform: int,
    norm: int,
    scales: Weights,
    weights: Weights,
    winners: Ints,
    losers: Ints,
    shares: Floats,
) -> None:
    for index, row in enumerate(rows):
        share, winner, loser = (
            shares[index] / _divisor(counts, row, transform, norm, scales),
            winners[row],
            losers[row],
        )
        for entry in range(np.uint32(counts.offsets[row]), np.uint32(counts.offsets[row + 1])):
            value, feature = _entry(counts.features[entry], counts.values[entry], transform, len(weights))
            leads[entry] += share * value * (np.float64(weights[feature, winner]) - weights[feature, loser])

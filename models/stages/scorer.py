"""The one serving form of every linear classifier: count transform, norm, weights and bias."""

from dataclasses import dataclass, replace
from enum import IntEnum
from math import sqrt

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Rows, Weights
from tingfeng.models.kernel import inline, kernel, prefetch
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.scanner.vocabulary import Matches


class Transform(IntEnum):
    """What n occurrences of a feature in one message count as, up to 1,023 of them."""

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


_AHEAD = np.uint32(48)
_NONE, _L1, _L2 = Norm.NONE.value, Norm.L1.value, Norm.L2.value

# Looked up, since a branch on the count cannot be predicted.
_COUNTS = np.maximum(np.arange(1024), 1)
_TRANSFORMED = np.array([_COUNTS**0, _COUNTS, 1 + np.log(_COUNTS)], np.float32)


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
        self, match_leads: Floats, matches: Matches, counts: Counts, rows: Rows, rivals: Ints, shares: Floats
    ) -> None:
        """Add, for each match in the given rows, that row's share of what the match gives class
        `rivals[0, row]` over class `rivals[1, row]`. The terms of `matches` are the features of `counts`."""
        values = feature_values(counts, rows, self.transform, self.norm, self.scales)
        _add_leads(match_leads, matches, counts, rows, values, self.weights, rivals, shares)


@inline
def _entry(feature: int, count: float, transform: int, width: int) -> tuple[float, np.uint32]:
    """A value and a row of weights. A feature past the last row counts as nothing."""
    value = _TRANSFORMED[np.uint32(transform), np.uint32(min(count, len(_COUNTS) - 1))]
    return value * np.float32(feature < width), np.uint32(min(feature, width - 1))


@inline
def _size(value: float, norm: int) -> float:
    return value * value if norm == _L2 else abs(value)


@inline
def _divisor(sum_of_sizes: float, units: int, norm: int) -> float:
    if norm == _NONE or sum_of_sizes == 0:
        return 1.0
    return sqrt(sum_of_sizes) if norm == _L2 else sum_of_sizes if norm == _L1 else units


@inline
def weight_of(weights: Weights, feature: int | np.uint32, label: int | np.uint32) -> float:
    """0 for a class that only a correction knows."""
    return weights[feature, label] if label < weights.shape[1] else 0.0


@inline
def _entries(offsets: Ints, row: int) -> range:
    return range(np.uint32(offsets[row]), np.uint32(offsets[row + 1]))


@kernel
def feature_values(counts: Counts, rows: Rows, transform: int, norm: int, scales: Weights) -> Floats:
    """transform(count) / norm for each entry of `counts` in the given rows, and 0 for the others."""
    offsets, features, occurrences, units = counts
    values = np.zeros(len(features))
    for row in rows:
        total = 0.0
        for entry in _entries(offsets, row):
            value, feature = _entry(features[entry], occurrences[entry], transform, len(scales))
            values[entry] = value
            total += _size(value * scales[feature], norm)
        share = 1 / _divisor(total, units[row], norm)
        for entry in _entries(offsets, row):
            values[entry] *= share
    return values


@kernel
def _score(
    counts: Counts, rows: Rows, transform: int, norm: int, scales: Weights, weights: Weights, bias: Floats
) -> Floats:
    offsets, features, occurrences, units = counts
    classes, last = len(bias), np.uint32(len(features) - 1)
    scores, sums = np.empty((len(rows), classes)), np.zeros(classes, np.float32)
    for index, row in enumerate(rows):
        total = first = second = 0.0
        for entry in _entries(offsets, row):
            value, feature = _entry(features[entry], occurrences[entry], transform, len(weights))
            coming = np.int64(features[min(entry + _AHEAD, last)])
            prefetch(weights, coming * classes)
            if norm != _NONE:
                prefetch(scales, coming)
                total += _size(value * scales[feature], norm)
            if classes == 2:  # Sums held in registers are several times faster than a loop of two.
                first += value * weights[feature, 0]
                second += value * weights[feature, 1]
            else:
                for label in range(classes):
                    sums[label] += value * weights[feature, label]
        if classes == 2:
            sums[0], sums[1] = first, second
        share = 1 / _divisor(total, units[row], norm)
        for label in range(classes):
            scores[index, label], sums[label] = sums[label] * share + bias[label], 0
    return scores


@kernel
def _add_leads(
    match_leads: Floats,
    matches: Matches,
    counts: Counts,
    rows: Rows,
    values: Floats,
    weights: Weights,
    rivals: Ints,
    shares: Floats,
) -> None:
    """A feature's lead is divided equally among its occurrences."""
    width = np.uint32(len(weights))
    lead_of_feature = np.empty(len(weights) + 1, np.float32)
    for index, row in enumerate(rows):
        winner, loser = np.uint32(rivals[0, row]), np.uint32(rivals[1, row])
        for entry in _entries(counts.offsets, row):
            feature = np.uint32(counts.features[entry])
            if feature < width:
                lead = weight_of(weights, feature, winner) - weight_of(weights, feature, loser)
                lead_of_feature[feature] = shares[index] * values[entry] * lead / counts.values[entry]
        lead_of_feature[width] = 0  # For features past the last, and for negative ones, which wrap around.
        for match in _entries(matches.offsets, row):
            match_leads[match] += lead_of_feature[min(np.uint32(matches.terms[match]), width)]

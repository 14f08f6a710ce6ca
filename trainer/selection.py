"""Feature selection: which terms a model keeps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from tingfeng.models.arrays import Floats, Rows
from tingfeng.trainer.features.class_counts import ClassCounts

Selection = Callable[[ClassCounts], Rows]
"""Gives each term its feature number, from 0 without gaps, or -1. Terms that share a number are merged."""


def information_gain(class_counts: ClassCounts) -> Floats:
    """H(class) − H(class | whether the message holds the feature), in nats."""
    holding, lacking = class_counts.documents, class_counts.class_sizes - class_counts.documents
    return (_entropy(class_counts.class_sizes) - _entropy(holding) - _entropy(lacking)) / len(
        class_counts.labels
    )


def _entropy(counts: Floats) -> Floats:
    """The entropy of counts along their last axis, times their total."""
    weighted: Floats = entr(counts).sum(-1) - entr(counts.sum(-1))
    return weighted


def signed_chi_square(class_counts: ClassCounts) -> Floats:
    """(features, classes): N(AD − BC)² / ((A+B)(C+D)(A+C)(B+D)) on messages, with the sign of AD − BC.

    A and B hold the feature, inside and outside the class; C and D do not.
    """
    total = len(class_counts.labels)
    a = class_counts.documents
    b, c = a.sum(1, keepdims=True) - a, class_counts.class_sizes - a
    d = total - a - b - c
    cross = a * d - b * c
    signed: Floats = total * cross * np.abs(cross) / np.maximum((a + b) * (c + d) * (a + c) * (b + d), 1)
    return signed


def chi_square(class_counts: ClassCounts) -> Floats:
    """Each feature's highest χ² over the classes."""
    highest: Floats = np.abs(signed_chi_square(class_counts)).max(1)
    return highest


@dataclass(frozen=True)
class Top:
    """Keep the `count` features that score highest."""

    merit: Callable[[ClassCounts], Floats]
    count: int

    def __call__(self, class_counts: ClassCounts) -> Rows:
        merits = self.merit(class_counts)
        features = np.full(len(merits), -1)
        kept = np.sort(np.argsort(-merits, kind="stable")[: self.count])
        features[kept] = np.arange(len(kept))
        return features

    def __str__(self) -> str:
        return f"top {self.count:,} by {part_name(self.merit)}"


def part_name(part: object) -> str:
    return str(getattr(part, "__name__", part)).replace("_", " ")

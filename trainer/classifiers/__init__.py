"""Naive Bayes and the linear SVM, each fitted to the one serving form."""

import warnings
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from tingfeng.models.arrays import Floats, Weights
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.stages.scorer import Norm, Scorer, Transform, feature_values
from tingfeng.trainer.features.class_counts import ClassCounts
from tingfeng.trainer.selection import part_name
from tingfeng.trainer.weighting import Weighting, uniform

_LOPSIDED = 5
"""From this ratio between the largest and the smallest class on, the SVM's errors on small ones cost more."""


class Classifier(Protocol):
    def fit(self, class_counts: ClassCounts) -> Scorer: ...


@dataclass(frozen=True)
class NaiveBayes:
    """Multinomial NB: log p(c) + Σ count(t) · exponent(t) · log P(t|c)."""

    alpha: float = 1.0
    transform: Transform = Transform.BINARY
    exponent: Weighting = uniform

    def fit(self, class_counts: ClassCounts) -> Scorer:
        return nb_scorer(
            class_counts,
            self.transform,
            self.exponent(class_counts)[:, None] * self.log_likelihoods(class_counts),
        )

    def log_likelihoods(self, class_counts: ClassCounts) -> Floats:
        """(features, classes): log P(t|c), with `alpha` added to each count."""
        counts = self.alpha + (
            class_counts.documents if self.transform == Transform.BINARY else class_counts.occurrences
        )
        logs: Floats = np.log(counts / counts.sum(0))
        return logs

    def __str__(self) -> str:
        return f"{self.transform.name.lower()} counts, α = {self.alpha:g}, {part_name(self.exponent)} weights"


def nb_scorer(class_counts: ClassCounts, transform: Transform, weights: Floats) -> Scorer:
    log_priors = np.log((class_counts.class_sizes + 1) / (len(class_counts.labels) + class_counts.classes))
    return Scorer(
        int(transform), int(Norm.NONE), rounded(uniform(class_counts)), rounded(weights), log_priors
    )


@dataclass(frozen=True)
class Svm:
    """A linear SVM for each class against the rest, on transform(count) · weighting / norm."""

    weighting: Weighting = uniform
    cost: float = 1.0
    transform: Transform = Transform.LOG
    norm: Norm = Norm.L2
    head_start: float = 0.0
    """Added to a small class's score, times its log rarity: costs barely move a margin that is met."""

    def fit(self, class_counts: ClassCounts) -> Scorer:
        scales = rounded(self.weighting(class_counts))
        # A fold may lack a class, which then loses to all others.
        present = class_counts.class_sizes.nonzero()[0]
        weights, bias = np.zeros((len(scales), class_counts.classes)), np.full(class_counts.classes, -2.0)
        bias[present] = 0
        if len(present) > 1:
            machine = LinearSVC(C=self.cost, dual=True, tol=0.05, max_iter=200, random_state=0)
            matrix = feature_matrix(class_counts.counts, int(self.transform), int(self.norm), scales)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                machine.fit(
                    matrix, class_counts.labels, sample_weight=_rarity(class_counts)[class_counts.labels]
                )
            # Two classes share one hyperplane.
            sides = np.array([-1.0, 1.0]) if len(present) == 2 else 1.0
            weights[:, present], bias[present] = machine.coef_.T * sides, machine.intercept_ * sides
            bias[present] += self.head_start * np.log(_rarity(class_counts)[present]) * np.size(sides)
        return Scorer(int(self.transform), int(self.norm), scales, rounded(weights * scales[:, None]), bias)

    def __str__(self) -> str:
        return f"{self.transform.name.lower()} counts, {part_name(self.weighting)} weights, C = {self.cost:g}"


def feature_matrix(counts: Counts, transform: int, norm: int, scales: Weights) -> csr_array:
    values = feature_values(counts, np.arange(len(counts.sizes)), transform, norm, scales)
    values *= scales[counts.features]
    return csr_array((values, counts.features, counts.offsets), (len(counts.sizes), len(scales)))


def _rarity(class_counts: ClassCounts) -> Floats:
    """For each class, how many times further it is below the largest than `_LOPSIDED`; at least 1."""
    rarity: Floats = np.maximum(
        class_counts.class_sizes.max() / np.maximum(class_counts.class_sizes, 1) / _LOPSIDED, 1
    )
    return rarity


def rounded(weights: Floats) -> Weights:
    """To half precision, which halves the model file and changes no accuracy that can be measured."""
    return np.ascontiguousarray(weights.astype(np.float16), np.float32)

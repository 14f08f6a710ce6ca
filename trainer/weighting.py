"""Term weighting: how much each feature counts, as a vector over the features."""

from collections.abc import Callable

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.trainer.features.class_counts import ClassCounts

Weighting = Callable[[ClassCounts], Floats]


def uniform(class_counts: ClassCounts) -> Floats:
    return np.ones(class_counts.matrix.shape[1])


def idf(class_counts: ClassCounts) -> Floats:
    """1 + log((1 + messages) / (1 + messages that hold the feature))."""
    weights: Floats = 1 + np.log((1 + len(class_counts.labels)) / (1 + class_counts.documents.sum(1)))
    return weights


def hellinger(class_counts: ClassCounts) -> Floats:
    """The Hellinger distance between p(class | feature) and p(class) (Qiu, He, Xue, Wang and Zhao).

    p(class | feature) is smoothed towards p(class) by one message, so one occurrence proves little.
    """
    prior = class_counts.class_sizes / len(class_counts.labels)
    posterior = (class_counts.documents + prior) / (class_counts.documents.sum(1, keepdims=True) + 1)
    distances: Floats = np.sqrt(np.square(np.sqrt(posterior) - np.sqrt(prior)).sum(1) / 2)
    return distances


def squared_hellinger(class_counts: ClassCounts) -> Floats:
    return np.square(hellinger(class_counts))


def hellinger_idf(class_counts: ClassCounts) -> Floats:
    return hellinger(class_counts) * idf(class_counts)


def root_hellinger_idf(class_counts: ClassCounts) -> Floats:
    return np.sqrt(hellinger_idf(class_counts))

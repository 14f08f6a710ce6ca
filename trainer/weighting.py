"""Term weighting: how much each feature counts, as a vector over the features."""

from collections.abc import Callable

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.trainer.tally import Tally

Weighting = Callable[[Tally], Floats]


def uniform(tally: Tally) -> Floats:
    return np.ones(tally.matrix.shape[1])


def idf(tally: Tally) -> Floats:
    """1 + log((1 + messages) / (1 + messages that hold the feature))."""
    weights: Floats = 1 + np.log((1 + len(tally.labels)) / (1 + tally.documents.sum(1)))
    return weights


def hellinger(tally: Tally) -> Floats:
    """The Hellinger distance between p(class | feature) and p(class) (Qiu, He, Xue, Wang and Zhao).

    p(class | feature) is smoothed towards p(class) by one message, so one occurrence proves little.
    """
    prior = tally.class_sizes / len(tally.labels)
    posterior = (tally.documents + prior) / (tally.documents.sum(1, keepdims=True) + 1)
    distances: Floats = np.sqrt(np.square(np.sqrt(posterior) - np.sqrt(prior)).sum(1) / 2)
    return distances


def squared_hellinger(tally: Tally) -> Floats:
    return np.square(hellinger(tally))


def hellinger_idf(tally: Tally) -> Floats:
    return hellinger(tally) * idf(tally)


def root_hellinger_idf(tally: Tally) -> Floats:
    return np.sqrt(hellinger_idf(tally))

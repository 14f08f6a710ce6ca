"""NB with H·TCF·TDS weights on NGD-TextRank's words (Qiu, He, Xue, Wang and Zhao), and its two baselines."""

from dataclasses import dataclass

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.models.stages.scorer import Scorer, Transform
from tingfeng.trainer.classifiers import NaiveBayes, nb_scorer
from tingfeng.trainer.features.class_counts import ClassCounts
from tingfeng.trainer.papers.textrank import ngd_textrank, textrank
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.selection import Top
from tingfeng.trainer.weighting import hellinger

_LEAST_HELLINGER = 1e-3
"""H is 0 for a word that is spread like the classes, and its logarithm must stay finite."""


def class_weights(class_counts: ClassCounts, alpha: float) -> Floats:
    """(features, classes): H · TCF · TDS, with `alpha` added to each count."""
    occurrences, messages = class_counts.occurrences + alpha, np.maximum(class_counts.class_sizes, 1)
    tcf = occurrences / occurrences.sum(0)
    distinct_words = (class_counts.documents + alpha).sum(0) / messages
    tds = (class_counts.documents + alpha) / messages / distinct_words
    weights: Floats = np.maximum(hellinger(class_counts), _LEAST_HELLINGER)[:, None] * tcf * tds
    return weights


@dataclass(frozen=True)
class WeightedNaiveBayes:
    """log p(c) + Σ count(t) · log(w(t,c) · P(t|c)), where w is H · TCF · TDS.

    The weight multiplies the probability. As a factor of log P(t|c), which is negative, it would count
    most against the very class that a word speaks for.
    """

    alpha: float
    transform: Transform

    def fit(self, class_counts: ClassCounts) -> Scorer:
        log_likelihoods = NaiveBayes(self.alpha, self.transform).log_likelihoods(class_counts)
        return nb_scorer(
            class_counts, self.transform, np.log(class_weights(class_counts, self.alpha)) + log_likelihoods
        )

    def __str__(self) -> str:
        return f"{self.transform.name.lower()} counts, α = {self.alpha:g}, H·TCF·TDS weights"


_SETTINGS = [
    (alpha, counts) for counts in (Transform.BINARY, Transform.COUNT) for alpha in (1, 0.3, 0.1, 0.03)
]
_SIZES = (400, 4000)

NB = Recipe(name="nb", nbs=[NaiveBayes(*setting) for setting in _SETTINGS])
TEXTRANK = Recipe(name="textrank", selections=[Top(textrank, size) for size in _SIZES], nbs=NB.nbs)
NGD_TEXTRANK = Recipe(
    name="ngd-textrank",
    selections=[Top(ngd_textrank, size) for size in _SIZES],
    nbs=[
        *(WeightedNaiveBayes(*setting) for setting in _SETTINGS),
        *(NaiveBayes(*setting, exponent=hellinger) for setting in _SETTINGS),
    ],
)

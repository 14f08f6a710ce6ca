"""Adapting a model with a few rows: the SVM learns only a correction to what the base model says."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.model import Model
from tingfeng.models.scanner.vocabulary import merge
from tingfeng.models.stages.scorer import Scorer
from tingfeng.trainer.classifiers import feature_matrix, rounded
from tingfeng.trainer.classifiers.learner import Fit
from tingfeng.trainer.features.class_counts import ClassCounts, as_matrix
from tingfeng.trainer.features.corpus import Corpus
from tingfeng.trainer.features.feature_set import choose_features

_COST = 4.0


def check_base(base: Model, task: str) -> None:
    if base.task != task:
        raise TingfengError(
            f"{base.name} is for {base.task}, so it cannot be adapted to {task}. Choose another base."
        )
    if base.cascade.svm is None or base.cascade.feature_of_term is not None or base.cascade.pairs is not None:
        raise TingfengError(
            f"{base.name} cannot be adapted: that needs an SVM, without synonyms or dependency pairs. "
            "Train the base with the default recipe."
        )


@dataclass(frozen=True, eq=False)
class AdaptingLearner:
    corpus: Corpus
    labels: Rows
    classes: int
    """The base's classes come first, in its order."""
    base: Model

    def fit(self, rows: Rows) -> Fit:
        rows = rows[self.labels[rows] >= 0]
        cascade, labels = self.base.cascade, self.labels[rows]
        assert cascade.svm is not None
        own = choose_features(self.corpus, rows, labels, self.classes, None).vocabulary
        vocabulary = merge(self.base.vocabulary, own)
        vocabulary = replace(vocabulary, core=vocabulary.size)
        counts = self.corpus.scan(rows, vocabulary).counts
        svm = _widened(cascade.svm, vocabulary.size, self.classes)
        # NB has no score to blend in for a new label.
        nb = cascade.nb if self.classes == len(self.base.classes) else None

        cascade = replace(cascade, nb=nb, svm=svm)
        scores = cascade.final_scores(counts, np.arange(len(rows)))
        class_counts = ClassCounts(as_matrix(counts, vocabulary.size), counts.sizes, labels, self.classes)
        used = np.unique(counts.features)
        matrix = feature_matrix(class_counts, svm.transform, svm.norm, svm.scales)[:, used]
        correction, shift = _correction(matrix, scores, labels)
        weights = svm.weights.astype(np.float64)
        weights[used] += correction * svm.scales[used, None]
        corrected = replace(svm, weights=rounded(weights), bias=svm.bias + shift)
        return Fit(vocabulary, replace(cascade, svm=corrected))

    def settings(self) -> dict[str, str]:
        return {"base": self.base.name}


def _widened(svm: Scorer, features: int, classes: int) -> Scorer:
    """With room for new terms, of middling weight, and for new classes, which start as losers."""
    more_features, more_classes = features - len(svm.weights), classes - len(svm.bias)
    return replace(
        svm,
        scales=np.pad(
            svm.scales, (0, more_features), constant_values=np.quantile(svm.scales, 0.5, method="lower")
        ),
        weights=np.pad(svm.weights, ((0, more_features), (0, more_classes))),
        bias=np.pad(svm.bias, (0, more_classes), constant_values=-1),
    )


def _correction(matrix: csr_array, scores: Floats, labels: Rows) -> tuple[Floats, Floats]:
    """Weights D and bias b that minimise ½(|D|² + |b|²) + C Σ max(0, 1 − y(scores + xD + b))²."""
    sides = np.where(labels[:, None] == np.arange(scores.shape[1]), 1.0, -1.0)
    shape = (matrix.shape[1] + 1, scores.shape[1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        change = flat.reshape(shape)
        shortfalls = np.maximum(0, 1 - sides * (scores + matrix @ change[:-1] + change[-1]))
        pulls = -2 * _COST * sides * shortfalls
        gradient = change + np.vstack([matrix.T @ pulls, pulls.sum(0)])
        return flat @ flat / 2 + _COST * np.square(shortfalls).sum(), gradient.ravel()

    best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", tol=1e-6).x.reshape(shape)
    return best[:-1], best[-1].round(4)

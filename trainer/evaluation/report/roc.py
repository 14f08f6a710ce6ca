"""ROC curves: how well a model's scores rank each label's messages above the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, roc_curve

from tingfeng.models.arrays import Flags, Floats
from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.data.labels import SUBJECTIVE
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.stages import Opinions

# Dense near 0, where the curves of good models do all their climbing.
FALSE_POSITIVE_RATES = np.linspace(0, 1, 121) ** 3


class Roc(NamedTuple):
    true_positive_rates: Floats
    """At each of `FALSE_POSITIVE_RATES`."""
    auc: float


def roc(scores: Floats, wanted: Flags) -> Roc:
    false_positives, true_positives, _ = roc_curve(wanted, scores)
    resampled = np.interp(FALSE_POSITIVE_RATES, false_positives, true_positives)
    return Roc(resampled, float(auc(false_positives, true_positives)))


def label_rocs(evaluation: Evaluation, opinions: Opinions) -> dict[str, Roc]:
    """Of each label that has messages both for and against it."""
    return {
        label: roc(scores, wanted)
        for label, scores, wanted in _rankings(evaluation, opinions)
        if wanted.any() and not wanted.all()
    }


def _rankings(evaluation: Evaluation, opinions: Opinions) -> Iterator[tuple[str, Floats, Flags]]:
    """Each label's scores, and which messages have it."""
    model, truth = evaluation.model, evaluation.truth
    # An opinion of unknown polarity is neither for nor against `positive`.
    rows = np.array([name != SUBJECTIVE or name in model.classes for name in evaluation.names])[truth]
    if NEUTRAL in model.labels and NEUTRAL not in model.classes:
        yield NEUTRAL, -opinions.subjectivity, truth == model.labels.index(NEUTRAL)
        # The classifiers only ever learned to tell their own classes apart.
        rows = truth < len(model.classes)
    for index, label in enumerate(model.classes):
        yield label, opinions.leads[rows, index].astype(np.float64), truth[rows] == index

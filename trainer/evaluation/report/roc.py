"""ROC curves: how well a model's scores rank each label's messages above the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Floats
from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.data.labels import SUBJECTIVE
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.stages import Opinions
from tingfeng.trainer.evaluation.scores import precision_curve

# Dense near 0, where the curves of good models do all their climbing.
FALSE_ALARMS = np.linspace(0, 1, 121) ** 3


class Roc(NamedTuple):
    found: Floats
    """The true positive rate at each of `FALSE_ALARMS`."""
    auc: float


def roc(scores: Floats, wanted: Flags) -> Roc:
    _, kept, precision = precision_curve(scores, wanted)
    found = np.append(0, kept * precision / wanted.mean())
    false_alarms = np.append(0, kept * (1 - precision) / (1 - wanted.mean()))
    # Rounding makes the steps of the staircase exactly level, which interpolation needs.
    false_alarms = false_alarms.round(10)
    return Roc(np.interp(FALSE_ALARMS, false_alarms, found), float(np.trapezoid(found, false_alarms)))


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
    if model.gate is not None:
        yield NEUTRAL, -opinions.subjectivity, truth == model.labels.index(NEUTRAL)
        # Behind a gate, the classifiers only ever learned to tell their own classes apart.
        rows = truth < len(model.classes)
    for index, label in enumerate(model.classes):
        if label != NEUTRAL or model.gate is None:
            yield label, opinions.leads[rows, index].astype(np.float64), truth[rows] == index

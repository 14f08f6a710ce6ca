"""From held-out decisions to a model's calibration, its `uncertain` threshold and its card's figures."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Floats, Rows
from tingfeng.models.results import HMM, LABELLED, NB, NET, NEUTRAL, NONE, UNCERTAIN, StageName
from tingfeng.models.stages.calibration import Calibration, judge, signals, weight_table
from tingfeng.models.stages.order import replay
from tingfeng.trainer.classifiers.confidence import fit_calibration
from tingfeng.trainer.classifiers.validation import HeldOut
from tingfeng.trainer.evaluation.scores import calibration_error, macro_f1

UNKNOWN, OFF_TOPIC = -1, -2
"""In place of a true label: no answer can be checked, or every answer is wrong."""


class Assessment(NamedTuple):
    calibration: Calibration
    threshold: float
    figures: dict[str, float]
    expected_rejects: dict[str, float]
    expected_unknown_share: float


def assess(
    held_out: HeldOut,
    truth: Rows,
    labels: Sequence[str],
    thresholds: Mapping[StageName, float],
    choose_threshold: Callable[[Floats, Flags], float],
    calibration: Calibration | None = None,
) -> Assessment:
    """Fits a calibration, unless one is given."""
    decisions = replay(held_out.answers, thresholds)
    neutral = labels.index(NEUTRAL) if NEUTRAL in labels else NONE
    stages, predicted = decisions.stages, decisions.labels[0]
    measured, right = signals(decisions, held_out.sizes, held_out.unknown_shares, neutral), predicted == truth
    real: Flags = (truth >= 0) & (held_out.sizes > 0)

    off_topic = truth == OFF_TOPIC
    used = (real | off_topic) & held_out.recognised
    calibration = calibration or fit_calibration(stages[used], measured[used], right[used], off_topic[used])
    confidences = judge(stages, measured, weight_table(calibration), held_out.recognised, 0.0)[1]
    threshold = choose_threshold(confidences[real], right[real])

    statuses = judge(stages, measured, weight_table(calibration), held_out.recognised, threshold)[0][real]
    stages, right, labelled = stages[real], right[real], statuses == LABELLED
    figures = {
        "accuracy": right.mean(),
        "macro_f1": macro_f1(truth[real], predicted[real]),
        "nb_share": (stages == NB).sum() / max((stages != HMM).sum(), 1),
        "coverage": labelled.mean(),
        "precision": right[labelled].sum() / max(labelled.sum(), 1),
        "calibration_error": calibration_error(confidences[real], right),
    }
    if "net" in held_out.answers:
        figures["net_share"] = (stages == NET).mean()
    rejects = {
        "objective": (stages == HMM).mean(),
        "low_margin": (stages > NB).mean(),
        "uncertain": (statuses == UNCERTAIN).mean(),
    }
    unknown_share = round(float(held_out.unknown_shares[real].mean()), 4)
    return Assessment(calibration, threshold, readable(figures), readable(rejects), unknown_share)


def numbered(labels: Sequence[str], names: Sequence[str], rows: int) -> Rows:
    """Each label's place in `names`. The rows past the labels are off topic."""
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(label, UNKNOWN) for label in labels] + [OFF_TOPIC] * (rows - len(labels)))


def readable(figures: dict[str, float]) -> dict[str, float]:
    return {name: round(float(figure), 4) for name, figure in figures.items()}

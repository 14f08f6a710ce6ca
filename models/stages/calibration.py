"""Confidence: the probability that a decision is right.

It is the product of two logistic functions: that the message is of the kind the model was trained on,
from how much of it is unknown, and that the stage which decided is then right, from how clearly it did.
"""

from math import exp, log, sqrt

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Flags, Floats, Ints, Weights
from tingfeng.models.kernel import kernel
from tingfeng.models.results import EMPTY, LABELLED, NB, NONE, STAGES, UNCERTAIN
from tingfeng.models.stages.cascade import distance
from tingfeng.models.stages.stage import Decisions

SIGNALS = (
    *("constant", "log_size", "lead", "root_lead", "lead_by_root_size"),
    *("root_distance", "score", "familiarity", "subjectivity", "neutral"),
)
EITHER_WAY = ("constant", "log_size", "neutral")
"""Each of the other signals can only speak for a decision."""
IN_SCOPE = "in_scope"

Calibration = dict[str, dict[str, float]]
"""The weight of each signal, for each stage by its name and for `IN_SCOPE`. What is left out weighs 0."""

_SIGNALS, _SCOPE_ROW = len(SIGNALS), len(STAGES)


def weight_table(calibration: Calibration) -> Floats:
    """(stages + 1, signals), as `judge` takes it."""
    rows = [calibration.get(part, {}) for part in (*STAGES, IN_SCOPE)]
    return np.array([[row.get(signal, 0.0) for signal in SIGNALS] for row in rows])


@kernel
def signals(decisions: Decisions, sizes: Ints, unknown_shares: Weights, neutral: int) -> Floats:
    """(messages, signals), in the order of `SIGNALS`. `neutral` is that label's number, or NONE."""
    found = np.zeros((len(sizes), _SIGNALS))
    for row, size in enumerate(sizes):
        if decisions.stages[row] == NONE:
            continue
        first, second = decisions.scores[0, row], decisions.scores[1, row]
        lead = first - second
        found[row, 0], found[row, 1] = 1, log(size)
        found[row, 2], found[row, 3], found[row, 4] = lead, sqrt(lead), lead / sqrt(size)
        if decisions.stages[row] == NB:
            found[row, 5] = sqrt(distance(first, second))
        else:
            found[row, 6] = first
        found[row, 7] = -unknown_shares[row]
        found[row, 8] = min(decisions.subjectivity[row], 2.0)
        found[row, 9] = decisions.labels[0, row] == neutral
    return found


@kernel
def judge(
    stages: NDArray[np.int8], found: Floats, weights: Floats, recognised: Flags, threshold: float
) -> tuple[NDArray[np.int8], Floats]:
    """Each message's status and confidence, from its signals and a calibration."""
    statuses, confidences = np.full(len(stages), EMPTY, np.int8), np.zeros(len(stages))
    for row, stage in enumerate(stages):
        if stage == NONE:
            continue
        right = in_scope = 0.0
        for signal in range(_SIGNALS):
            right += found[row, signal] * weights[stage, signal]
            in_scope += found[row, signal] * weights[_SCOPE_ROW, signal]
        probability = 1 / (1 + exp(-right)) / (1 + exp(-in_scope))
        # With nothing known, the label is a guess that no validation has measured.
        confidences[row] = np.rint(1e4 * min(probability, 0.9999 if recognised[row] else 0.5)) / 1e4
        statuses[row] = LABELLED if recognised[row] and confidences[row] >= threshold else UNCERTAIN
    return statuses, confidences

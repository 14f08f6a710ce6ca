"""What each `uncertain` threshold would label, and the threshold that each precision goal takes."""

from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Floats
from tingfeng.models.results import LABELLED, UNCERTAIN
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.scores import precision_curve

PRECISION_GOALS = (0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
FEWEST_LABELLED = 20
"""The precision of fewer messages than this is mostly chance."""


class OperatingPoint(NamedTuple):
    threshold: float
    labelled: int
    coverage: float
    precision: float


def operating_points(evaluation: Evaluation) -> list[OperatingPoint]:
    """One for each threshold that makes a difference, from the highest."""
    rows = _labelled_at_zero(evaluation)
    if not rows.any():
        return []
    thresholds, shares, precisions = precision_curve(
        evaluation.results.confidences[rows], evaluation.right[rows]
    )
    counts: Floats = np.rint(shares * rows.sum())
    columns = thresholds, counts.astype(int), counts / len(rows), precisions
    return list(map(OperatingPoint, *(column.tolist() for column in columns)))


def points_by_goal(points: list[OperatingPoint]) -> dict[float, OperatingPoint | None]:
    """The point that labels most while it meets the goal, or None if the goal is out of reach."""
    widest_first = [point for point in reversed(points) if point.labelled >= FEWEST_LABELLED]
    return {
        goal: next((point for point in widest_first if point.precision >= goal), None)
        for goal in PRECISION_GOALS
    }


def _labelled_at_zero(evaluation: Evaluation) -> Flags:
    """No threshold labels an empty message, or one in which the model knows nothing."""
    statuses = evaluation.results.status_codes.copy()
    unsure = (statuses == UNCERTAIN).nonzero()[0].tolist()
    again = evaluation.model.classify([evaluation.texts[row] for row in unsure], threshold=0)
    statuses[unsure] = again.status_codes
    return np.asarray(statuses == LABELLED)

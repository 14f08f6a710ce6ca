"""What an adapted model adds to its base's scores. Where that is very little, the base's answer stands."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Floats, Rows
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.stages.scorer import Scorer


class Shifts(NamedTuple):
    scores: Floats
    """(messages, classes)."""
    applies: Flags
    """Such a message goes on to the last stage, since the gate and NB know nothing of the correction."""

    def added_to(self, scores: Floats, rows: Rows) -> Floats:
        shifted = with_new_classes(scores, self.scores.shape[1]) + self.scores[rows]
        left = ~self.applies[rows]
        shifted[left] = -np.inf
        shifted[left, : scores.shape[1]] = scores[left]
        return shifted


@dataclass(frozen=True, eq=False)
class Correction:
    scorer: Scorer
    """Over the terms. Its classes are the base's, then any new ones."""
    least: float
    """It applies to a message where it moves one class this much against another."""

    def shifts(self, counts: Counts) -> Shifts:
        scores = self.scorer.score(counts, np.arange(len(counts.sizes)))
        return Shifts(scores, np.ptp(scores, axis=1) >= self.least)


def with_new_classes(scores: Floats, classes: int) -> Floats:
    """A class that the base lacks starts at the mean of those that it has."""
    return np.hstack([scores, scores.mean(axis=1, keepdims=True).repeat(classes - scores.shape[1], axis=1)])

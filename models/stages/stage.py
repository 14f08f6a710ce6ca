"""Which stage decided each message of a batch, and its best labels there. Each stage fills in its rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.results import HMM, NONE

PLACES = 3
"""The winner and two runners-up."""


class Decisions(NamedTuple):
    stages: NDArray[np.int8]
    labels: Ints
    """(PLACES, messages), best first; NONE where there are fewer labels."""
    scores: Floats
    """(PLACES, messages)."""
    subjectivity: Floats
    """How far past the gate's threshold each message is; 0 without a gate."""


@kernel
def undecided(messages: int) -> Decisions:
    stages, labels = np.full(messages, NONE, np.int8), np.full((PLACES, messages), NONE, np.int32)
    return Decisions(stages, labels, np.zeros((PLACES, messages)), np.zeros(messages))


@kernel
def record_gate(decisions: Decisions, rows: Rows, scores: Floats, threshold: float, neutral: int) -> None:
    for index, row in enumerate(rows):
        decisions.subjectivity[row] = scores[index] - threshold
        if scores[index] < threshold:
            decisions.stages[row], decisions.labels[0, row] = HMM, neutral
            decisions.scores[0, row] = threshold - scores[index]


@kernel
def record_scores(decisions: Decisions, rows: Rows, scores: Floats, stage: int) -> None:
    """Rank `scores`, (len(rows), classes). A tie goes to the earlier label."""
    labels, best = decisions.labels, decisions.scores
    for index, row in enumerate(rows):
        decisions.stages[row] = stage
        for place in range(PLACES):
            labels[place, row], best[place, row] = NONE, -np.inf
        for label in range(scores.shape[1]):
            place = PLACES
            while place > 0 and scores[index, label] > best[place - 1, row]:
                place -= 1
                if place + 1 < PLACES:
                    labels[place + 1, row], best[place + 1, row] = labels[place, row], best[place, row]
            if place < PLACES:
                labels[place, row], best[place, row] = label, scores[index, label]


@inline
def distance(first: float, second: float) -> float:
    """Xia and Zong's dist between the two highest log joint probabilities."""
    return abs(first - second) / max(abs(first + second), 1e-12)


@kernel
def distances(decisions: Decisions, rows: Rows) -> Floats:
    found = np.empty(len(rows))
    for index, row in enumerate(rows):
        found[index] = distance(decisions.scores[0, row], decisions.scores[1, row])
    return found

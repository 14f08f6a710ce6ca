"""What a stage is, what it is given, and where it writes its answers."""

from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.results import NONE, StageName
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.scan import Counts, Scan
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.correction import Shifts

PLACES = 3
"""The winner and two runners-up."""


class Decisions(NamedTuple):
    """Which stage answered each message last, and its best labels."""

    stages: NDArray[np.int8]
    labels: Ints
    """(PLACES, messages), best first; NONE where there are fewer labels."""
    scores: Floats
    """(PLACES, messages)."""
    subjectivity: Floats
    """How far past the gate's threshold each message is; 0 without a gate."""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._last = perf_counter()

    def lap(self, step: str) -> None:
        now = perf_counter()
        self.seconds[step], self._last = now - self._last, now


@dataclass(eq=False, slots=True)
class Scanned:
    """Messages as the stages take them."""

    texts: list[str]
    alphabet: Alphabet
    vocabulary: Vocabulary
    found: Scan
    counts: Counts
    """The features of NB and the SVM."""
    shifts: Shifts | None = None
    """Of an adapted model."""
    parsed: bool = False
    """Whether `counts` holds every row's dependency pairs already."""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    def corrected(self, scores: Floats, rows: Rows) -> Floats:
        return scores if self.shifts is None else self.shifts.added_to(scores, rows)


class Stage(Protocol):
    """Answers the rows that it is asked about. The next stage is asked about those it is not sure of."""

    @property
    def name(self) -> StageName: ...

    @property
    def threshold(self) -> float:
        """The sureness from which an answer stands."""

    def answer(self, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
        """Write the answers to these rows into `decisions`, and return how sure each one is."""

    def add_leads(self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions) -> None:
        """In rows that this stage decided, add each match's part in the label's lead over the runner-up."""


@kernel
def undecided(messages: int) -> Decisions:
    stages, labels = np.full(messages, NONE, np.int8), np.full((PLACES, messages), NONE, np.int32)
    return Decisions(stages, labels, np.zeros((PLACES, messages)), np.zeros(messages))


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


@kernel
def leads(decisions: Decisions, rows: Rows) -> Floats:
    """How far each row's label is ahead of the runner-up."""
    found = np.empty(len(rows))
    for index, row in enumerate(rows):
        found[index] = decisions.scores[0, row] - decisions.scores[1, row]
    return found

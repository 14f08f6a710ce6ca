"""What the stages say about messages that they were not fitted on, and the thresholds between them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Floats, Ints, Rows, Weights
from tingfeng.models.results import NONE, StageName
from tingfeng.models.stages.gate import GateStage
from tingfeng.models.stages.order import Answers, ask_all, in_order, joined, replay
from tingfeng.models.stages.stage import Scanned, Stage, undecided
from tingfeng.trainer.classifiers.learner import Learner
from tingfeng.trainer.data.folds import Fold, Progress, each
from tingfeng.trainer.evaluation.scores import merit

ALWAYS_PASS_ON = 2.0
"""No distance is above 1."""


class HeldOut(NamedTuple):
    """Every stage's answer to every row, from stages that did not see it."""

    answers: dict[StageName, Answers]
    sizes: Ints
    unknown_shares: Weights
    recognised: Flags

    @staticmethod
    def of(stages: Sequence[Stage], scanned: Scanned) -> "HeldOut":
        matches = scanned.found.matches
        return HeldOut(
            ask_all(stages, scanned), scanned.counts.sizes, matches.unknown_shares, matches.recognised
        )

    @staticmethod
    def joined(parts: "Sequence[HeldOut]") -> "HeldOut":
        answers, *columns = zip(*parts, strict=True)
        return HeldOut(joined(answers), *map(np.concatenate, columns))

    def behind(self, gate: GateStage, subjectivity: Floats) -> "HeldOut":
        """With a gate in front, which had folds of its own."""
        decisions, known = undecided(len(self.sizes)), self.recognised.nonzero()[0]
        gate.record(decisions, known, subjectivity[known])
        by_gate = Answers(decisions, np.where(self.recognised, -subjectivity, -np.inf))
        return self._replace(answers={gate.name: by_gate, **self.answers})


def hold_out(learner: Learner, folds: Sequence[Fold], progress: Progress) -> HeldOut:
    """In the order of the folds' `held_out` rows."""
    parts = each(partial(_hold_out, learner), folds, learner.work, "Validating", progress)
    return HeldOut.joined(list(parts))


def _hold_out(learner: Learner, fold: Fold) -> HeldOut:
    vocabulary, cascade = learner.fit(fold.training)
    return HeldOut.of(in_order(None, cascade), learner.corpus.scanned(fold.held_out, vocabulary, cascade))


def cascade_threshold(held_out: HeldOut, truth: Rows, passing_cost: float) -> float:
    """The quantile of NB's distance at which merit, less the cost of what is passed on, is highest."""
    if not held_out.answers.keys() >= {"nb", "svm"}:
        return 0.0
    by_nb = held_out.answers["nb"]
    judged = (truth >= 0) & (by_nb.decisions.stages != NONE)
    distance = by_nb.sureness[judged]

    def worth(threshold: float) -> float:
        labels = replay(held_out.answers, {"nb": threshold}).labels[0, judged]
        return merit(truth[judged], labels) - passing_cost * float((distance < threshold).mean())

    # Passing on less than a tenth saves nothing, and a small validation set may lack the hard messages.
    return float(max([*np.quantile(distance, np.arange(0.1, 1, 0.05)), ALWAYS_PASS_ON], key=worth))

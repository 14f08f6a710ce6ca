"""What a learner's cascades say about messages they were not fitted on, and the threshold between them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Flags, Ints, Rows, Weights
from tingfeng.models.results import NB, NONE, SVM
from tingfeng.models.stages.stage import Decisions, distances, undecided
from tingfeng.trainer.classifiers.learner import Learner, counts_of, work_of
from tingfeng.trainer.data.folds import Fold, Progress, each
from tingfeng.trainer.evaluation.scores import merit

ALWAYS_PASS_ON = 2.0
"""No distance is above 1."""


class HeldOut(NamedTuple):
    """Both stages' decisions on every row, each from the fold that did not see it."""

    by_nb: Decisions
    by_svm: Decisions
    sizes: Ints
    unknown_shares: Weights
    recognised: Flags

    def passed_on(self, threshold: float) -> Flags:
        unsure = distances(self.by_nb, np.arange(len(self.sizes))) < threshold
        passed: Flags = (self.by_svm.stages == SVM) & (unsure | (self.by_nb.stages != NB))
        return passed

    def decisions(self, threshold: float) -> Decisions:
        passed = self.passed_on(threshold)
        return Decisions._make(map(partial(np.where, passed), self.by_svm, self.by_nb))


def hold_out(learner: Learner, folds: Sequence[Fold], progress: Progress) -> HeldOut:
    """In the order of the folds' `held_out` rows."""
    parts = list(each(partial(_hold_out, learner), folds, work_of(learner), "Validating", progress))
    by_nb, by_svm, *columns = zip(*parts, strict=True)
    return HeldOut(_joined(by_nb), _joined(by_svm), *map(np.concatenate, columns))


def _hold_out(learner: Learner, fold: Fold) -> HeldOut:
    vocabulary, cascade = learner.fit(fold.training)
    found = learner.corpus.scan(fold.held_out, vocabulary)
    counts = counts_of(learner.corpus, fold.held_out, found, cascade)
    by_nb, by_svm = undecided(len(fold.held_out)), undecided(len(fold.held_out))
    cascade.ask_nb(counts, counts.sizes.nonzero()[0], by_nb)
    cascade.ask_svm(counts, counts.sizes.nonzero()[0], by_svm)
    return HeldOut(by_nb, by_svm, counts.sizes, found.matches.unknown_shares, found.matches.recognised)


def _joined(parts: Sequence[Decisions]) -> Decisions:
    return Decisions(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def cascade_threshold(held_out: HeldOut, truth: Rows, passing_cost: float) -> float:
    """The quantile of NB's distance at which merit, less the cost of what is passed on, is highest."""
    judged = (truth >= 0) & (held_out.by_nb.stages != NONE) & (held_out.by_svm.stages != NONE)
    if not judged.any():
        return 0.0
    truth, distance = truth[judged], distances(held_out.by_nb, judged.nonzero()[0])
    by_nb, by_svm = held_out.by_nb.labels[0, judged], held_out.by_svm.labels[0, judged]

    def worth(threshold: float) -> float:
        passed = distance < threshold
        return merit(truth, np.where(passed, by_svm, by_nb)) - passing_cost * float(passed.mean())

    # Passing on less than a tenth saves nothing, and a small validation set may lack the hard messages.
    return float(max([*np.quantile(distance, np.arange(0.1, 1, 0.05)), ALWAYS_PASS_ON], key=worth))

"""What passing more or fewer messages from NB to the SVM would do to accuracy."""

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.models.results import NB
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.stages import Opinions


def passing_curve(evaluation: Evaluation, opinions: Opinions) -> tuple[Floats, Floats] | None:
    """The shares of all messages that cascade thresholds can pass on, from 0, and the accuracy at each.

    None if there is no choice to make: the model lacks a classifier, or no message reaches them.
    """
    cascade, reached = evaluation.model.cascade, evaluation.results.stage_codes >= NB
    if cascade.nb is None or cascade.svm is None or not reached.any():
        return None
    nb_right, svm_right = (
        (evaluation.in_terms_of_the_data(labels) == evaluation.truth)[reached].astype(np.intp)
        for labels in (opinions.nb_labels, opinions.svm_labels)
    )
    _, steps, sizes = np.unique(opinions.nb_distances[reached], return_inverse=True, return_counts=True)
    none_passed = evaluation.right[~reached].sum() + nb_right.sum()
    right = np.cumsum(np.append(none_passed, np.bincount(steps, svm_right - nb_right)))
    return np.cumsum(np.append(0, sizes)) / len(reached), right / len(reached)

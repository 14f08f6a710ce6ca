"""What passing more or fewer messages from NB to the SVM would do to accuracy."""

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.models.results import NB
from tingfeng.models.stages.order import replay
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.plot import Axis, Chart, Plot
from tingfeng.trainer.evaluation.report.stages import Opinions


def passing_curve(evaluation: Evaluation, opinions: Opinions) -> tuple[Floats, Floats] | None:
    """The shares of all messages that cascade thresholds can pass on, from 0, and the accuracy at each.

    None if there is no choice to make: the model lacks a classifier, or no message reaches them.
    """
    cascade, reached = evaluation.model.cascade, evaluation.results.stage_codes >= NB
    if cascade.nb is None or cascade.svm is None or not reached.any():
        return None
    thresholds = {stage.name: stage.threshold for stage in evaluation.model.stages()}
    nb_right, svm_right = (
        (evaluation.in_terms_of_the_data(labels) == evaluation.truth)[reached].astype(np.intp)
        for labels in (
            replay(opinions.answers, thresholds | {"nb": at}).labels[0] for at in (-np.inf, np.inf)
        )
    )
    distances = opinions.answers["nb"].sureness[reached]
    _, steps, sizes = np.unique(distances, return_inverse=True, return_counts=True)
    none_passed = evaluation.right[~reached].sum() + nb_right.sum()
    right = np.cumsum(np.append(none_passed, np.bincount(steps, svm_right - nb_right)))
    return np.cumsum(np.append(0, sizes)) / len(reached), right / len(reached)


def passing_chart(evaluation: Evaluation, opinions: Opinions) -> Chart:
    curve = passing_curve(evaluation, opinions)
    if curve is None:
        cascade = evaluation.model.cascade
        if cascade.nb and cascade.svm:
            return Chart(None, "No message reached the classifiers.")
        only = "naive Bayes" if cascade.nb else "an SVM"
        return Chart(None, f"This model's only classifier is {only}, so nothing is passed on.")
    shares, accuracy = curve
    passed, reached = float((evaluation.results.stage_codes > NB).mean()), evaluation.figures.accuracy
    plot = Plot(Axis("Share of messages passed to the SVM"), Axis.around("Accuracy", accuracy))
    plot.add_line(shares, accuracy, "blue")
    plot.add_dot(passed, reached, "chosen", "this model")
    return Chart(
        plot,
        f"Passing on {passed:.1%} of the messages gives {reached:.1%} accuracy. Passing on none would give "
        f"{accuracy[0]:.1%}, and passing on all {accuracy[-1]:.1%}.",
    )

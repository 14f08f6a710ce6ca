"""The report's plots, each with a sentence on what it shows for this model and this data."""

from math import sqrt
from statistics import fmean

import numpy as np

from tingfeng.models.results import EMPTY
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.plot import Axis, Chart, Plot
from tingfeng.trainer.evaluation.report.roc import FALSE_POSITIVE_RATES, Roc
from tingfeng.trainer.evaluation.report.thresholds import FEWEST_LABELLED, OperatingPoint
from tingfeng.trainer.evaluation.scores import calibration_bins

_COLOURS = ("blue", "orange", "green", "purple")


def coverage_chart(evaluation: Evaluation, points: list[OperatingPoint]) -> Chart:
    figures = evaluation.figures
    least = min(FEWEST_LABELLED / figures.rows, figures.coverage or 1)
    steady = [point for point in points if point.coverage >= least]
    precisions = [point.precision for point in steady]
    shown = [*precisions, figures.accuracy if figures.precision is None else figures.precision]
    plot = Plot(Axis("Coverage: share of messages labelled"), Axis.around("Precision of those", shown))
    plot.add_line([point.coverage for point in steady], precisions, "blue")
    if figures.precision is None:
        return Chart(plot, f"At the threshold of {figures.threshold:g}, no message is labelled.")
    plot.add_dot(figures.coverage, figures.precision, "chosen", f"threshold {figures.threshold:g}")
    return Chart(
        plot,
        f"At the threshold of {figures.threshold:g}, the model labels {figures.coverage:.1%} of the messages "
        f"and is right on {figures.precision:.1%} of those.",
    )


def calibration_chart(evaluation: Evaluation) -> Chart:
    figures, confidences = evaluation.figures, evaluation.results.confidences
    if (evaluation.results.status_codes == EMPTY).all():
        return Chart(None, "Every message is empty, so none has a confidence.")
    shares, confidence, accuracy = calibration_bins(confidences, evaluation.right)
    plot = Plot(Axis("Confidence"), Axis("Share that is right"))
    plot.add_line([0, 1], [0, 1], "guide")
    plot.add_line(confidence, accuracy, "blue")
    for share, claimed, right in zip(shares, confidence, accuracy, strict=True):
        name = f"{round(share * figures.rows):,} messages: confidence {claimed:.1%}, right {right:.1%}"
        plot.add_dot(claimed, right, "blue", name, radius=2.5 + 9 * sqrt(share))
    return Chart(
        plot,
        f"The model claims {confidences.mean():.1%} on average and is right {figures.accuracy:.1%} of the "
        f"time. Level by level, the two are {100 * figures.calibration_error:.1f} points apart.",
    )


def roc_chart(rocs: dict[str, Roc]) -> Chart:
    if not rocs:
        return Chart(None, "A curve needs messages with one of the model's labels, and messages without it.")
    plot = Plot(Axis("False positive rate"), Axis("True positive rate"))
    plot.add_line([0, 1], [0, 1], "guide")
    mean_auc, weakest = fmean(roc.auc for roc in rocs.values()), min(rocs, key=lambda name: rocs[name].auc)

    def draw(roc: Roc, style: str, name: str = "") -> None:
        legend = name and f"{name}: AUC {roc.auc:.3f}"
        plot.add_line(
            np.append(0, FALSE_POSITIVE_RATES), np.append(0, roc.true_positive_rates), style, legend
        )

    if len(rocs) <= len(_COLOURS):
        for (name, roc), colour in zip(rocs.items(), _COLOURS, strict=False):
            draw(roc, colour, name)
    else:
        for roc in rocs.values():
            draw(roc, "faint")
        draw(
            Roc(np.mean([roc.true_positive_rates for roc in rocs.values()], axis=0), mean_auc), "blue", "Mean"
        )
        draw(rocs[weakest], "orange", f"Weakest, {weakest}")
    return Chart(
        plot,
        f"Of two messages, one with a given label and one without, the model ranks the right one higher "
        f"{mean_auc:.1%} of the time: the mean AUC is {mean_auc:.3f}.",
    )

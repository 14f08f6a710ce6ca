"""How good predictions are. Labels are numbered from 0."""

import numpy as np

from tingfeng.models.arrays import Flags, Floats

_CALIBRATION_BINS = 10


def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 of the labels in `truth`. A negative prediction is no label at all."""
    width = max(truth.max(), predicted.max()) + 1
    right = np.bincount(truth[truth == predicted], minlength=width)
    true, claimed = (
        np.bincount(truth, minlength=width),
        np.bincount(predicted[predicted >= 0], minlength=width),
    )
    return float((2 * right[true > 0] / (true + claimed)[true > 0]).mean())


def merit(truth: np.ndarray, predicted: np.ndarray) -> float:
    """What validation maximises. Accuracy alone would give up on small classes."""
    return (float((truth == predicted).mean()) + macro_f1(truth, predicted)) / 2


def calibration_bins(confidences: Floats, right: Flags) -> tuple[Floats, Floats, Floats]:
    """For each occupied tenth of confidence: its share of the messages, mean confidence and accuracy."""
    bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    _, bins, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    return sizes / len(bins), np.bincount(bins, confidences) / sizes, np.bincount(bins, right) / sizes


def calibration_error(confidences: Floats, right: Flags) -> float:
    """The expected calibration error."""
    shares, confidence, accuracy = calibration_bins(confidences, right)
    return float(shares @ np.abs(confidence - accuracy))


def precision_curve(confidences: Floats, right: Flags) -> tuple[Floats, Floats, Floats]:
    """The distinct thresholds from the highest, the share of messages each keeps, and their precision."""
    order = np.argsort(-confidences, kind="stable")
    last_of_equals = np.append(np.diff(confidences[order]) != 0, True)
    kept = np.arange(1, len(order) + 1)[last_of_equals]
    return (
        confidences[order][last_of_equals],
        kept / len(order),
        np.cumsum(right[order])[last_of_equals] / kept,
    )

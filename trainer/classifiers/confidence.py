"""Fitting confidence to how often held-out decisions were right, and the threshold for `uncertain`."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Flags, Floats
from tingfeng.models.model import Task
from tingfeng.models.results import STAGES
from tingfeng.models.stages.calibration import EITHER_WAY, IN_SCOPE, SIGNALS, Calibration
from tingfeng.trainer.evaluation.scores import precision_curve

_RIDGE = 1.0
# How much all off-topic texts weigh against all the real messages. More would cost calibration on real ones.
_OFF_TOPIC_FOR_STAGES, _OFF_TOPIC_FOR_SCOPE = 0.02, 0.1
_CERTAIN = 20.0

_USUALLY_REFUSED = 0.1
_HIGHEST_USUAL_THRESHOLD = 0.8


def fit_calibration(stages: NDArray[np.int8], signals: Floats, right: Flags, off_topic: Flags) -> Calibration:
    """A logistic regression for each stage, and one that tells real messages from off-topic ones."""
    off_topic_weight = (~off_topic).sum() / max(off_topic.sum(), 1)
    calibration: Calibration = {IN_SCOPE: {"constant": _CERTAIN}}
    weights = np.where(off_topic, _OFF_TOPIC_FOR_STAGES * off_topic_weight, 1.0)
    for stage, name in enumerate(STAGES):
        if (rows := (stages == stage) & (weights > 0)).any():
            calibration[name] = _logistic(signals[rows], right[rows], weights[rows])
    if off_topic.any() and not off_topic.all():
        familiarity = signals * np.isin(SIGNALS, ("constant", "familiarity"))
        weights = np.where(off_topic, _OFF_TOPIC_FOR_SCOPE * off_topic_weight, 1.0)
        calibration[IN_SCOPE] = _logistic(familiarity, ~off_topic, weights)
    return calibration


def _logistic(signals: Floats, right: Flags, weights: Floats) -> dict[str, float]:
    # Platt's targets: a few decisions that were all right prove no certainty.
    targets = np.where(right, 1 - 1 / (weights[right].sum() + 2), 1 / (weights[~right].sum() + 2))
    centres, spreads = signals.mean(0), signals.std(0)
    centres[0], spreads[0] = 0, 1
    spreads[spreads < 1e-9] = np.inf
    standard = (signals - centres) / spreads
    ridge = np.where(np.arange(len(SIGNALS)) == 0, 0, _RIDGE)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        log_odds = standard @ coefficients
        value = weights @ (np.logaddexp(0, log_odds) - targets * log_odds) + ridge @ coefficients**2 / 2
        return value, (weights * (expit(log_odds) - targets)) @ standard + ridge * coefficients

    bounds = [(None if signal in EITHER_WAY else 0, None) for signal in SIGNALS]
    fitted: Floats = minimize(loss, np.zeros(len(SIGNALS)), jac=True, bounds=bounds).x / spreads
    fitted[0] -= fitted @ centres
    # Rounded, so that the last bits of one machine's arithmetic do not change the model's hash.
    return dict(zip(SIGNALS, fitted.round(4).tolist(), strict=True))


def uncertain_threshold(
    task: Task, classes: int, target_precision: float | None, confidences: Floats, right: Flags
) -> float:
    """Without a target: likelier right than wrong, and for intents above the least sure tenth of real
    messages too, since that is where off-topic ones land."""
    if target_precision is not None:
        return _threshold_for(target_precision, confidences, right)
    lowest = 0.6 if classes == 2 else 0.5
    if task == "sentiment":
        return lowest
    return round(
        float(np.clip(np.quantile(confidences, _USUALLY_REFUSED), lowest, _HIGHEST_USUAL_THRESHOLD)), 2
    )


def _threshold_for(target_precision: float, confidences: Floats, right: Flags) -> float:
    """The lowest threshold at which the messages that are kept reach the precision."""
    thresholds, _, precisions = precision_curve(confidences, right)
    reaching = (precisions >= target_precision).nonzero()[0]
    if len(reaching) == 0:
        raise TingfengError(
            f"No threshold reaches a precision of {target_precision:g} in validation; the best is "
            f"{precisions.max():.3f}. Lower the target, or add and correct examples."
        )
    # Where even the least sure meet the target, a guess that is likelier wrong than right is still refused.
    return max(float(thresholds[reaching[-1]]), 0.5 if reaching[-1] == len(thresholds) - 1 else 0)

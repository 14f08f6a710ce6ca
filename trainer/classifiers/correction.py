"""Fitting a correction: it mends the given rows, and says nothing about text that is unlike them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from tingfeng.models.arrays import Flags, Floats, Rows, Weights
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.stages.correction import Correction
from tingfeng.models.stages.scorer import Norm, Scorer, Transform
from tingfeng.trainer.classifiers import feature_matrix, rounded

_COST = 2.0
_BACKGROUND_COST, _FEW_ROWS = 0.3, 60
"""Past a few rows the cost falls, since many rows are a domain of their own and not mere corrections."""
_LEAD = 2.0
"""What the right label should win by: as in an SVM, from 1 against -1."""
_LEAST, _SURELY_APPLIES = 0.3, 1.0


def blank_correction(earlier: Correction | None, terms: int, classes: int) -> Correction:
    """One that says what an earlier one did, or nothing."""
    weights = np.zeros((terms, classes), np.float32)
    if earlier is not None:
        rows, columns = earlier.scorer.weights.shape
        weights[:rows, :columns] = earlier.scorer.weights
    scorer = Scorer(
        int(Transform.BINARY), int(Norm.L2), np.ones(terms, np.float32), weights, np.zeros(classes)
    )
    return Correction(scorer, _LEAST)


def fit_correction(
    start: Correction,
    counts: Counts,
    labels: Rows,
    scores: Sequence[Floats],
    missed: Flags,
    background: Counts,
) -> Correction:
    """`scores` are the base's, by each stage that may have the last word. It gets the `missed` rows wrong."""
    scorer, used = start.scorer, np.unique(counts.features)
    matrix, unrelated = (
        feature_matrix(own, scorer.transform, scorer.norm, scorer.scales)[:, used]
        for own in (counts, background)
    )
    so_far = start.shifts(counts).scores
    # The gate or NB may have missed a row that the later stages get right, so it must also be passed on.
    passing = np.eye(len(scorer.bias))[labels] * np.where(missed, _LEAD - _SURELY_APPLIES, 99.0)[:, None]
    change = _least_change(matrix, np.stack([*scores, passing]) + so_far, labels, unrelated)
    weights: Weights = scorer.weights.copy()
    weights[used] = rounded(weights[used] + change)
    return replace(start, scorer=replace(scorer, weights=weights))


def _least_change(matrix: csr_array, scores: Floats, labels: Rows, unrelated: csr_array) -> Floats:
    """The D that minimises ½|D|² + C Σ max(0, lead − (right − rival))² + B Σ |uD|², for scores + xD and
    unrelated texts u. Of a row's `scores`, (stages, rows, classes), the least favourable count."""
    rows, shape = np.arange(len(labels)), (matrix.shape[1], scores.shape[2])
    wanted = (_LEAD + scores - scores[:, rows, labels][..., None]).max(0)
    wanted[rows, labels] = -np.inf
    stray_cost = _BACKGROUND_COST * min(1, _FEW_ROWS / len(labels))

    def loss(flat: Floats) -> tuple[float, Floats]:
        change = flat.reshape(shape)
        shifts, stray = matrix @ change, unrelated @ change
        shortfalls = np.maximum(0, wanted + shifts - shifts[rows, labels][:, None])
        value = flat @ flat / 2 + _COST * np.square(shortfalls).sum() + stray_cost * np.square(stray).sum()
        shortfalls[rows, labels] = -shortfalls.sum(1)
        gradient = change + 2 * _COST * (matrix.T @ shortfalls) + 2 * stray_cost * (unrelated.T @ stray)
        return value, gradient.ravel()

    best: Floats = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", tol=1e-5).x
    return best.reshape(shape)

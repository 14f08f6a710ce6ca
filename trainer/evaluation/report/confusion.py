"""Which labels a model gives in place of which."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from tingfeng.trainer.evaluation.figures import Evaluation

MOST_LABELS = 200
"""The matrix has the commonest ones."""
_NO_ANSWER = "(empty text)"


class Cell(NamedTuple):
    truth: str
    answer: str
    rows: int
    share: float
    """Of the rows with this true label."""


class Matrix(NamedTuple):
    places: dict[str, int]
    """Each label's row and column, from 0."""
    cells: list[Cell]
    """Those that are not empty."""


def confusion_cells(evaluation: Evaluation) -> list[Cell]:
    """Each pair of true label and answer that occurs, commonest first."""
    names, labels = (*evaluation.names, _NO_ANSWER), evaluation.figures.labels
    pairs = Counter(zip(evaluation.truth.tolist(), evaluation.answers.tolist(), strict=True))
    return [
        Cell(names[truth], names[answer], rows, rows / labels[names[truth]].rows)
        for (truth, answer), rows in pairs.most_common()
    ]


def errors_by_label(cells: list[Cell]) -> dict[str, list[Cell]]:
    """What each true label is taken for, in the order of `cells`."""
    errors: dict[str, list[Cell]] = {}
    for cell in cells:
        if cell.truth != cell.answer:
            errors.setdefault(cell.truth, []).append(cell)
    return errors


def confusion_matrix(evaluation: Evaluation, cells: list[Cell]) -> Matrix:
    names = list(evaluation.figures.labels)[:MOST_LABELS]
    shown = {*names, _NO_ANSWER}
    cells = [cell for cell in cells if cell.truth in shown and cell.answer in shown]
    names = _confused_together(names, cells)
    if any(cell.answer == _NO_ANSWER for cell in cells):
        names.append(_NO_ANSWER)
    return Matrix({name: place for place, name in enumerate(dict.fromkeys(names))}, cells)


def _confused_together(names: list[str], cells: list[Cell]) -> list[str]:
    """An order in which mistakes gather beside the diagonal, where the eye can follow them."""
    if len(names) <= 3:
        return names
    number = {name: index for index, name in enumerate(names)}
    shares = np.zeros((len(names), len(names)))
    for cell in cells:
        if cell.answer in number:
            shares[number[cell.truth], number[cell.answer]] = cell.share
    apart = squareform(2 - shares - shares.T, checks=False)
    return [names[index] for index in leaves_list(linkage(apart, "average", optimal_ordering=True))]

"""A model's answers on labelled messages, and how good they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import binomtest

from tingfeng.models.arrays import Flags, Rows
from tingfeng.models.model import Model
from tingfeng.models.results import LABELLED, NONE, STAGES, Results
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE, SUBJECTIVE
from tingfeng.trainer.evaluation.scores import calibration_error, macro_f1


@dataclass(frozen=True)
class LabelFigures:
    """A figure is None where it would be a share of nothing."""

    rows: int
    answered: int
    """How often the model gave this label."""
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class StageFigures:
    share: float
    accuracy: float | None


@dataclass(frozen=True)
class Figures:
    """Shares run from 0 to 1. The best guess counts whatever its status, except in `precision`."""

    model: str
    rows: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    threshold: float
    coverage: float
    """The share of the messages that are `labelled` at the threshold."""
    precision: float | None
    """The accuracy on those."""
    calibration_error: float
    stages: dict[str, StageFigures]
    missing_labels: list[str]
    """Labels in the data that the model cannot give, commonest first. Their rows count as wrong."""
    labels: dict[str, LabelFigures]
    """Those in the data or among the answers, commonest first."""

    def weakest_first(self, among: int | None = None) -> list[str]:
        """The commonest labels by F1. Those that only the answers have come last."""
        names = list(self.labels)[:among]
        return sorted(names, key=lambda name: (self.labels[name].f1 is None, self.labels[name].f1))


class Evaluation:
    """`truth` and `answers` index `names`: the model's labels, then those that only the data has."""

    def __init__(
        self, model: Model, texts: Sequence[str], labels: Sequence[str], threshold: float | None = None
    ) -> None:
        self.model, self.texts = model, texts
        self.threshold = model.threshold if threshold is None else threshold
        self.results: Results = model.classify(texts, threshold=threshold)
        self.names = tuple(dict.fromkeys([*model.labels, *sorted(set(labels))]))
        number = {name: index for index, name in enumerate(self.names)}
        self.truth: Rows = np.array([number[label] for label in labels])
        self._polarities = [
            number[label]
            for label in (NEGATIVE, POSITIVE)
            if model.task == "sentiment" and label in model.labels and SUBJECTIVE in number
        ]
        self.answers = self.in_terms_of_the_data(self.results.label_codes)
        self.right: Flags = self.answers == self.truth

    def in_terms_of_the_data(self, answers: np.ndarray) -> Rows:
        """Where the data says only that a message is `subjective`, either polarity is that answer."""
        if not self._polarities:
            return answers
        subjective = self.names.index(SUBJECTIVE)
        # In data without polarities, one given to a neutral message is a false `subjective` too.
        rows = (self.truth == subjective) | ~np.isin(self.truth, self._polarities).any()
        return np.where(rows & np.isin(answers, self._polarities), subjective, answers)

    @cached_property
    def figures(self) -> Figures:
        right, labels = self.right, self._label_figures()
        labelled = self.results.status_codes == LABELLED
        decided = {stage: self.results.stage_codes == code for code, stage in enumerate(STAGES)}
        possible = {*self.model.labels, *([SUBJECTIVE] if self._polarities else [])}
        low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
        return Figures(
            model=self.model.name,
            rows=len(right),
            accuracy=float(right.mean()),
            accuracy_interval=(float(low), float(high)),
            macro_f1=macro_f1(self.truth, self.answers),
            threshold=self.threshold,
            coverage=float(labelled.mean()),
            precision=self._accuracy_on(labelled),
            calibration_error=calibration_error(self.results.confidences, right),
            stages={
                stage: StageFigures(float(rows.mean()), self._accuracy_on(rows))
                for stage, rows in decided.items()
            },
            missing_labels=[name for name in labels if name not in possible],
            labels=labels,
        )

    def _accuracy_on(self, rows: Flags) -> float | None:
        return _share(int(self.right[rows].sum()), int(rows.sum()))

    def _label_figures(self) -> dict[str, LabelFigures]:
        counts = (
            np.bincount(codes, minlength=len(self.names)).tolist()
            for codes in (self.truth, self.answers[self.answers != NONE], self.truth[self.right])
        )
        return {
            name: LabelFigures(
                rows,
                answered,
                precision=_share(right, answered),
                recall=_share(right, rows),
                f1=_share(2 * right, rows + answered) if rows else None,
            )
            for name, rows, answered, right in sorted(
                zip(self.names, *counts, strict=True), key=lambda label: -label[1]
            )
            if rows or answered
        }


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None

"""Whether one model's gain over another on the same rows is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import bdtr

SIGNIFICANCE = 0.05


@dataclass(frozen=True, slots=True)
class Comparison:
    rows: int
    both_right: int
    mended: int
    """Rows that only the new model gets right."""
    broken: int
    """Rows that only the old model gets right."""

    @property
    def old_accuracy(self) -> float:
        return (self.both_right + self.broken) / self.rows

    @property
    def new_accuracy(self) -> float:
        return (self.both_right + self.mended) / self.rows

    @property
    def p_value(self) -> float:
        """McNemar's exact test: between equal models, each row that tells them apart is a coin toss."""
        return min(1.0, 2 * float(bdtr(min(self.mended, self.broken), self.mended + self.broken, 0.5)))

    @property
    def is_better(self) -> bool:
        return self.mended > self.broken and self.p_value < SIGNIFICANCE

    @property
    def is_worse(self) -> bool:
        return self.mended < self.broken and self.p_value < SIGNIFICANCE


def compare_answers(truth: Sequence[str], old: Sequence[str | None], new: Sequence[str | None]) -> Comparison:
    outcomes = [(was == label, now == label) for label, was, now in zip(truth, old, new, strict=True)]
    count = outcomes.count
    return Comparison(
        len(truth), count((True, True)), mended=count((False, True)), broken=count((True, False))
    )

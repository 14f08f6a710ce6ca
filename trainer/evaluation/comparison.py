"""Which labels differ between two models, and whether one's gain over the other is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import bdtr

from tingfeng.models.arrays import Flags
from tingfeng.models.model import Model
from tingfeng.trainer.data.examples import Examples
from tingfeng.trainer.data.labels import labels_for_model
from tingfeng.trainer.evaluation.figures import Evaluation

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


def compare_models(old: Model, new: Model, examples: Examples) -> Comparison:
    was, now = _right(old, examples), _right(new, examples)
    return Comparison(len(was), int((was & now).sum()), int((now & ~was).sum()), int((was & ~now).sum()))


def _right(model: Model, examples: Examples) -> Flags:
    """Each model is judged in its own spelling of the labels."""
    spelled = labels_for_model(examples.labels, model.task, {}, model.labels)
    return Evaluation(model, examples.texts, [spelled[label] for label in examples.labels]).right


class Flip(NamedTuple):
    old: str | None
    new: str | None
    rows: int
    example: str


def count_flips(old: Model, new: Model, texts: Sequence[str]) -> list[Flip]:
    """Each change of label, the commonest first, with the first text that has it."""
    # Retraining may have settled on another spelling of a label, which is no flip.
    renamed = labels_for_model(old.labels, new.task, {}, new.labels)
    before = [label and renamed[label] for label in old.classify(texts).labels]
    flipped: dict[tuple[str | None, str | None], list[str]] = {}
    for text, was, now in zip(texts, before, new.classify(texts).labels, strict=True):
        if was != now:
            flipped.setdefault((was, now), []).append(text)
    flips = [Flip(was, now, len(found), found[0]) for (was, now), found in flipped.items()]
    return sorted(flips, key=lambda flip: -flip.rows)

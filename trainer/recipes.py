"""Recipes: named combinations of terms, selection and classifiers. Where a recipe offers several
selections, classifiers or blends, validation inside the training data chooses among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tingfeng.models.model import Task
from tingfeng.models.scorer import Transform
from tingfeng.trainer.classifiers import Classifier, NaiveBayes, Svm
from tingfeng.trainer.selection import Selection
from tingfeng.trainer.weighting import (
    hellinger,
    hellinger_idf,
    root_hellinger_idf,
    squared_hellinger,
)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    ngrams: int = 0
    """The longest run of units that is a term. With 0, only words are."""
    least: int = 1
    """How often a term of several units must occur, where there are enough messages to be choosy."""
    selections: Sequence[Selection | None] = (None,)
    nbs: Sequence[Classifier | None] = (None,)
    svms: Sequence[Classifier | None] = (None,)
    blends: Sequence[float] = (0.0,)
    passing_cost: float = 0.0
    """The accuracy that passing every message on to the SVM must gain to be worth it."""
    gate_scores_terms: bool = True
    """Whether the gate adds a linear score of terms to the HMM's."""


def default(task: Task) -> Recipe:
    return Recipe(
        name="default",
        ngrams=3 if task == "sentiment" else 2,
        least=2,
        nbs=[
            NaiveBayes(0.1, exponent=hellinger),
            NaiveBayes(1.0, exponent=hellinger),
            NaiveBayes(0.3, Transform.LOG, squared_hellinger),
            NaiveBayes(3.0, exponent=squared_hellinger),
            NaiveBayes(0.25),
        ],
        svms=[
            Svm(root_hellinger_idf, 0.5, head_start=0.4),
            Svm(root_hellinger_idf, 1.5),
            Svm(hellinger, 0.5, head_start=0.2),
            Svm(hellinger_idf, 3.0),
        ],
        blends=(0.15, 0.0, 0.4, 1.0),
        passing_cost=0.007,
    )

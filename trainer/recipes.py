"""Recipes: named combinations of terms, selection and classifiers. Where a recipe offers several
selections, classifiers or blends, validation inside the training data chooses among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tingfeng.errors import TingfengError
from tingfeng.models.model import Task
from tingfeng.models.scorer import Norm, Transform
from tingfeng.trainer.classifiers import Classifier, NaiveBayes, Svm
from tingfeng.trainer.selection import Selection, Top, information_gain
from tingfeng.trainer.weighting import hellinger, hellinger_idf, root_hellinger_idf, uniform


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


def default(task: Task, thesaurus: Sequence[str] | None = None) -> Recipe:
    return Recipe(
        name="default",
        ngrams=3 if task == "sentiment" else 2,
        least=2,
        nbs=[
            NaiveBayes(alpha, exponent=exponent) for exponent in (hellinger, uniform) for alpha in (0.1, 0.5)
        ],
        svms=[
            Svm(root_hellinger_idf, 0.5),
            Svm(root_hellinger_idf, 1.5),
            Svm(hellinger, 0.5),
            Svm(hellinger_idf, 3.0),
        ],
        blends=(0.1, 0.0, 0.25, 0.5, 1.0),
        passing_cost=0.004,
    )


def cascade(task: Task, thesaurus: Sequence[str] | None = None) -> Recipe:
    """Xia and Zong (2011): words, information gain, multinomial NB, then a linear SVM."""
    return Recipe(
        name="cascade",
        selections=[None, Top(information_gain, 10_000), Top(information_gain, 2_000)],
        nbs=[NaiveBayes()],
        svms=[Svm(uniform, cost, Transform.BINARY, Norm.L2) for cost in (1.0, 4.0)],
    )


RECIPES: dict[str, Callable[[Task, Sequence[str] | None], Recipe]] = {"default": default, "cascade": cascade}


def find_recipe(name: str, task: Task, thesaurus: Sequence[str] | None) -> Recipe:
    if name not in RECIPES:
        raise TingfengError(f"There is no recipe {name!r}. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name](task, thesaurus)

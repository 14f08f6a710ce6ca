"""Recipes: named combinations of terms, selection and classifiers. Where a recipe offers several
selections, classifiers or blends, validation inside the training data chooses among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tingfeng.errors import TingfengError
from tingfeng.models.model import Task
from tingfeng.models.stages.scorer import Transform
from tingfeng.trainer import RECIPES
from tingfeng.trainer.classifiers import Classifier, NaiveBayes, Svm
from tingfeng.trainer.selection import Selection
from tingfeng.trainer.weighting import (
    hellinger,
    hellinger_idf,
    root_hellinger_idf,
    squared_hellinger,
)

RECALL_ALONE = 0.975
"""`opinion_recall` for a gate that must find all the neutral messages by itself."""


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
    opinion_recall: float = 0.995
    """The share of held-out opinions that must pass the gate. Swallowing complaints is the worst fault."""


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


def find_recipe(recipe: str | Recipe, task: Task, thesaurus: Sequence[str] | None) -> Recipe:
    """The recipe of this name. A `Recipe` of the caller's own stands for itself."""
    # Here, because the papers are made of this file's `Recipe`.
    from tingfeng.trainer.papers.cascade import CASCADE
    from tingfeng.trainer.papers.cilin import cilin
    from tingfeng.trainer.papers.hmm import HMM
    from tingfeng.trainer.papers.tf_iwf import CHI_TF_IDF, CHI_TF_IWF, TF_IDF
    from tingfeng.trainer.papers.weighted_nb import NB, NGD_TEXTRANK, TEXTRANK

    if not isinstance(recipe, Recipe) and recipe not in RECIPES:
        raise TingfengError(f"There is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
    if recipe == "cilin":
        if thesaurus is None:
            raise TingfengError(
                "The recipe cilin needs a thesaurus, and Tingfeng ships none. "
                "Give your copy of the Tongyici Cilin with --thesaurus FILE."
            )
        return cilin(thesaurus)
    if thesaurus is not None:
        raise TingfengError("Only the recipe cilin uses a thesaurus. Add --recipe cilin, or leave it out.")
    if isinstance(recipe, Recipe):
        return recipe
    recipes = default(task), HMM, CASCADE, NGD_TEXTRANK, TEXTRANK, NB, CHI_TF_IWF, CHI_TF_IDF, TF_IDF
    return next(known for known in recipes if known.name == recipe)

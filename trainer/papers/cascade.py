"""The NB→SVM cascade (Xia and Zong, 2011): words, information gain, multinomial NB, then a linear SVM."""

from dataclasses import replace

from tingfeng.models.stages.scorer import Norm, Transform
from tingfeng.trainer.classifiers import NaiveBayes, Svm
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.selection import Top, information_gain
from tingfeng.trainer.weighting import uniform

CASCADE = Recipe(
    name="cascade",
    selections=[None, Top(information_gain, 10_000), Top(information_gain, 2_000)],
    nbs=[NaiveBayes()],
    svms=[Svm(uniform, cost, Transform.BINARY, Norm.L2) for cost in (1.0, 4.0)],
    passing_cost=0.004,
)


def with_both_stages(recipe: Recipe) -> Recipe:
    """The recipe with this paper's NB or SVM where it has none of its own.

    Dependency pairs need both: only an SVM sees them, and only an NB can spare a message the parse.
    """
    return replace(
        recipe,
        nbs=recipe.nbs if any(recipe.nbs) else CASCADE.nbs,
        svms=recipe.svms if any(recipe.svms) else CASCADE.svms,
        passing_cost=recipe.passing_cost or CASCADE.passing_cost,
    )

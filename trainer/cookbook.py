"""The recipes by name. The names load at once, for `--help`; the recipes only when one is asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.models.model import Task
    from tingfeng.trainer.recipes import Recipe

RECIPES = (
    *("default", "hmm", "cascade", "ngd-textrank", "textrank", "nb"),
    *("chi-tf-iwf", "chi-tf-idf", "tf-idf", "cilin"),
)


def find_recipe(recipe: "str | Recipe", task: "Task", thesaurus: Sequence[str] | None) -> "Recipe":
    """The recipe of this name. A `Recipe` of the caller's own stands for itself."""
    from tingfeng.trainer.papers.cascade import CASCADE
    from tingfeng.trainer.papers.cilin import cilin
    from tingfeng.trainer.papers.hmm import HMM
    from tingfeng.trainer.papers.tf_iwf import CHI_TF_IDF, CHI_TF_IWF, TF_IDF
    from tingfeng.trainer.papers.weighted_nb import NB, NGD_TEXTRANK, TEXTRANK
    from tingfeng.trainer.recipes import Recipe, default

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

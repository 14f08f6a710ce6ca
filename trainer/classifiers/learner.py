"""Fitting a recipe's cascade, with the settings that validation prefers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Ints, Rows
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.order import ask_all, in_order, replay
from tingfeng.models.stages.stage import Scanned
from tingfeng.trainer.classifiers import Classifier
from tingfeng.trainer.data.folds import Fold, Progress, each
from tingfeng.trainer.evaluation.scores import merit
from tingfeng.trainer.features.corpus import Corpus
from tingfeng.trainer.features.feature_set import Features, choose_features
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.selection import Selection

_USUALLY_PASSED = 1 / 3
_ENOUGH_TO_CHOOSE = 10_000
"""Held-out messages. Further folds would cost more time than their better choice is worth."""


class Fit(NamedTuple):
    vocabulary: Vocabulary
    cascade: Cascade


@dataclass(frozen=True, eq=False)
class Learner:
    """Fits the first of each choice that its recipe offers."""

    corpus: Corpus
    labels: Rows
    """Each row's class, or -1 for a row that only trains the gate."""
    classes: int
    recipe: Recipe

    @property
    def work(self) -> int:
        return int(self.corpus.matrix.nnz) * self.classes

    def fit(self, rows: Rows) -> Fit:
        recipe = self.recipe
        features = self._features(rows, recipe.selections[0])
        nb = recipe.nbs[0].fit(features.class_counts) if recipe.nbs[0] else None
        svm = recipe.svms[0].fit(features.svm_class_counts) if recipe.svms[0] else None
        return Fit(features.vocabulary, features.cascade(nb, svm, recipe.blends[0]))

    def settings(self) -> dict[str, str]:
        recipe = self.recipe
        chosen: dict[str, Selection | Classifier | float | None] = {
            "selection": recipe.selections[0],
            "nb": recipe.nbs[0],
            "svm": recipe.svms[0],
            "blend": recipe.blends[0],
        }
        terms = f"runs of 1 to {recipe.ngrams} units, and word stems" if recipe.ngrams else "words"
        return {"terms": terms} | {part: str(choice) for part, choice in chosen.items() if choice}

    def tuned(self, folds: Sequence[Fold], progress: Progress) -> "Learner":
        """This learner with the one combination of choices that does best on the folds."""
        recipe = self.recipe
        if len(recipe.selections) * len(recipe.nbs) * len(recipe.svms) * len(recipe.blends) == 1:
            return self
        held_out = [self._labelled(fold.held_out) for fold in folds]
        enough = max(
            2, int(np.searchsorted(np.cumsum([len(rows) for rows in held_out]), _ENOUGH_TO_CHOOSE)) + 1
        )
        tried = list(each(self._try_all, folds[:enough], self.work, "Choosing settings", progress))
        truth = self.labels[np.concatenate(held_out[:enough])]
        merits = np.apply_along_axis(partial(merit, truth), -1, np.concatenate(tried, axis=-1))
        selection, nb, svm, blend = map(int, np.unravel_index(merits.argmax(), merits.shape))
        chosen = replace(
            recipe,
            selections=[recipe.selections[selection]],
            nbs=[recipe.nbs[nb]],
            svms=[recipe.svms[svm]],
            blends=[recipe.blends[blend]],
        )
        return replace(self, recipe=chosen)

    def _try_all(self, fold: Fold) -> np.ndarray:
        """(selections, nbs, svms, blends, held-out rows): what each combination predicts."""
        recipe, held_out = self.recipe, self._labelled(fold.held_out)
        predictions = []
        for selection in recipe.selections:
            features = self._features(fold.training, selection)
            scanned = self.corpus.scanned(held_out, features.vocabulary, features.cascade(None, None, 0.0))
            nbs = [nb.fit(features.class_counts) if nb else None for nb in recipe.nbs]
            svms = [svm.fit(features.svm_class_counts) if svm else None for svm in recipe.svms]
            predictions += [
                _predict(features.cascade(*parts), scanned) for parts in product(nbs, svms, recipe.blends)
            ]
        shape = len(recipe.selections), len(recipe.nbs), len(recipe.svms), len(recipe.blends), len(held_out)
        return np.stack(predictions).reshape(shape)

    def _labelled(self, rows: Rows) -> Rows:
        return rows[self.labels[rows] >= 0]

    def _features(self, rows: Rows, selection: Selection | None) -> Features:
        rows = self._labelled(rows)
        return choose_features(self.corpus, rows, self.labels[rows], self.classes, selection)


def _predict(cascade: Cascade, scanned: Scanned) -> Ints:
    """With each stage passing on a usual share, since the thresholds are chosen later."""
    answers = ask_all(in_order(None, cascade), scanned)
    thresholds = {
        name: float(np.quantile(sureness, _USUALLY_PASSED, method="higher"))
        for name, (_, sureness) in answers.items()
    }
    return np.array(replay(answers, thresholds).labels[0])

"""Fitting a recipe's cascade, with the settings that validation prefers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from tingfeng.models.arrays import Rows
from tingfeng.models.cascade import Cascade, add_blend
from tingfeng.models.scan import Counts, Scan
from tingfeng.models.vocabulary import Vocabulary
from tingfeng.trainer.classifiers import Classifier
from tingfeng.trainer.corpus import Corpus
from tingfeng.trainer.features import Features, choose_features
from tingfeng.trainer.folds import Fold, Progress, each
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.scores import merit
from tingfeng.trainer.selection import Selection

_ENOUGH_TO_CHOOSE = 10_000
"""Held-out messages. Further folds would cost more time than their better choice is worth."""


class Fit(NamedTuple):
    vocabulary: Vocabulary
    cascade: Cascade


class Learner(Protocol):
    """Turns rows of a corpus into a cascade. Validation needs no more than this."""

    @property
    def corpus(self) -> Corpus: ...
    @property
    def labels(self) -> Rows:
        """Each row's class, or -1 for a row that only trains the gate."""

    @property
    def classes(self) -> int: ...
    def fit(self, rows: Rows) -> Fit: ...
    def settings(self) -> dict[str, str]: ...


def work_of(learner: Learner) -> int:
    return int(learner.corpus.matrix.nnz) * learner.classes


def counts_of(corpus: Corpus, rows: Rows, found: Scan, cascade: Cascade) -> Counts:
    """What the cascade's SVM would see of the given rows, with the pairs that were parsed before."""
    counts = cascade.features(found)
    if cascade.pairs is None or corpus.parse is None:
        return counts
    return cascade.pairs.joined(counts, *corpus.parse.of(rows))


@dataclass(frozen=True, eq=False)
class RecipeLearner:
    """Fits the first of each choice that its recipe offers."""

    corpus: Corpus
    labels: Rows
    classes: int
    recipe: Recipe

    def fit(self, rows: Rows) -> Fit:
        recipe = self.recipe
        features = self._features(rows, recipe.selections[0])
        nb = recipe.nbs[0].fit(features.tally) if recipe.nbs[0] else None
        svm = recipe.svms[0].fit(features.svm_tally) if recipe.svms[0] else None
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

    def tuned(self, folds: Sequence[Fold], progress: Progress) -> "RecipeLearner":
        """This learner with one of each choice: NB by its own merit, the rest by the final answer's."""
        recipe = self.recipe
        if len(recipe.selections) * len(recipe.nbs) * len(recipe.svms) * len(recipe.blends) == 1:
            return self
        held_out = [self._labelled(fold.held_out) for fold in folds]
        enough = max(
            2, int(np.searchsorted(np.cumsum([len(rows) for rows in held_out]), _ENOUGH_TO_CHOOSE)) + 1
        )
        tried = list(each(self._try_all, folds[:enough], work_of(self), "Choosing settings", progress))
        truth = self.labels[np.concatenate(held_out[:enough])]
        by_nb, finally_ = (np.concatenate(parts, axis=-1) for parts in zip(*tried, strict=True))
        nb_merits = np.apply_along_axis(lambda predicted: merit(truth, predicted), -1, by_nb)
        best_nb = nb_merits.argmax(1)
        with_best_nb = finally_[np.arange(len(best_nb)), best_nb]
        merits = np.apply_along_axis(lambda predicted: merit(truth, predicted), -1, with_best_nb)
        selection, svm, blend = map(int, np.unravel_index(merits.argmax(), merits.shape))
        chosen = replace(
            recipe,
            selections=[recipe.selections[selection]],
            nbs=[recipe.nbs[best_nb[selection]]],
            svms=[recipe.svms[svm]],
            blends=[recipe.blends[blend]],
        )
        return replace(self, recipe=chosen)

    def _try_all(self, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
        """NB's predictions, (selections, nbs, rows), and the final ones, with axes for svms and blends."""
        recipe, held_out = self.recipe, self._labelled(fold.held_out)
        rows = np.arange(len(held_out))
        by_nb = np.zeros((len(recipe.selections), len(recipe.nbs), len(rows)), np.int32)
        finally_ = np.zeros((*by_nb.shape[:2], len(recipe.svms), len(recipe.blends), len(rows)), np.int32)
        nothing = np.zeros((len(rows), self.classes))
        for s, selection in enumerate(recipe.selections):
            features = self._features(fold.training, selection)
            found = self.corpus.scan(held_out, features.vocabulary)
            counts = counts_of(self.corpus, held_out, found, features.cascade(None, None, 0.0))
            nb_scores = [nb.fit(features.tally).score(counts, rows) if nb else nothing for nb in recipe.nbs]
            by_nb[s] = [scores.argmax(1) for scores in nb_scores]
            for v, svm in enumerate(recipe.svms):
                svm_scores = svm.fit(features.svm_tally).score(counts, rows) if svm else nothing
                for (n, scores), (b, blend) in product(enumerate(nb_scores), enumerate(recipe.blends)):
                    blended = svm_scores.copy()
                    add_blend(blended, scores, counts.sizes, rows, blend if svm else 1.0)
                    finally_[s, n, v, b] = blended.argmax(1)
        return by_nb, finally_

    def _labelled(self, rows: Rows) -> Rows:
        return rows[self.labels[rows] >= 0]

    def _features(self, rows: Rows, selection: Selection | None) -> Features:
        rows = self._labelled(rows)
        return choose_features(self.corpus, rows, self.labels[rows], self.classes, selection)

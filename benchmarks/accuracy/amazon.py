"""The cascade paper's experiment: four Amazon domains, 5-fold, with all features."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from sklearn.model_selection import StratifiedKFold

import tingfeng
from benchmarks.corpora import Split
from benchmarks.pages import points, table
from tingfeng.models.stages import pairs
from tingfeng.trainer.classifiers.validation import ALWAYS_PASS_ON
from tingfeng.trainer.papers.cascade import CASCADE

# Xia and Zong's NB, SVM, cascade, and cascade with pairs.
PAPER = {
    "books": (0.776, 0.748, 0.787, 0.810),
    "dvd": (0.796, 0.771, 0.806, 0.823),
    "electronics": (0.818, 0.805, 0.821, 0.842),
    "kitchen": (0.828, 0.828, 0.853, 0.868),
}
ALL_FEATURES = replace(CASCADE, selections=[None])
_VARIANTS = ("NB", "SVM", "Cascade", "Cascade + pairs")


def papers_recipe(corpora):
    with patch.object(pairs, "links_of", _parsing_once()):
        measured = _five_fold(corpora, _papers_models)
    claimed, rows = np.array(list(PAPER.values())).T, []
    for variant, name in enumerate(_VARIANTS):
        for source, figures in [("claimed", claimed), ("measured", measured)]:
            gain = points(figures[variant].mean() - figures[0].mean()) if variant else None
            rows.append([f"{name}, {source}", *figures[variant], figures[variant].mean(), gain])
    return table(["", *PAPER, "Mean", "Over NB"], rows)


def default_recipe(corpora):
    [measured] = _five_fold(corpora, lambda training: [tingfeng.train(*training, task="sentiment")])
    gains = [points(own - max(claimed)) for own, claimed in zip(measured, PAPER.values(), strict=True)]
    return table(["", *PAPER], [["Default, without a parse", *measured], ["Over the paper's best", *gains]])


def _papers_models(training):
    plain, expanded = (
        tingfeng.train(*training, task="sentiment", recipe=ALL_FEATURES, expand=expand)
        for expand in (None, "dependency")
    )
    nb, svm = (replace(plain, cascade=replace(plain.cascade, threshold=at)) for at in (0.0, ALWAYS_PASS_ON))
    return nb, svm, plain, expanded


def _five_fold(corpora, train_models):
    """(models, domains): accuracies."""
    accuracies = []
    for domain in PAPER:
        reviews = corpora.split(f"amazon-{domain}", "all")
        rows, by_fold = reviews.rows, []
        for fold in StratifiedKFold(5, shuffle=True, random_state=0).split(*reviews):
            training, test = (Split.of(rows[row] for row in part) for part in fold)
            by_fold.append([test.figures(model).accuracy for model in train_models(training)])
        accuracies.append(np.mean(by_fold, axis=0))
    return np.transpose(accuracies)


def _parsing_once():
    """Each review is in five folds, and its parse depends on no label."""
    parsed = {}

    def links_of(texts, pipeline):
        new = [text for text in texts if text not in parsed]
        parsed.update(zip(new, links_of(new, pipeline), strict=True))
        return [parsed[text] for text in texts]

    return links_of

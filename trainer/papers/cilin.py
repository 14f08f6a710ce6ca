"""Feature selection with the Tongyici Cilin (Liu Yang): merge synonyms, and favour related words."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.stages.scorer import Norm, Transform
from tingfeng.trainer.classifiers import Svm
from tingfeng.trainer.features.class_counts import ClassCounts
from tingfeng.trainer.features.feature_set import selected
from tingfeng.trainer.gate.roles import NEGATORS
from tingfeng.trainer.papers.thesaurus import Sense, Thesaurus
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.selection import Top, information_gain, signed_chi_square
from tingfeng.trainer.weighting import idf

_SIGNIFICANT_CHI_SQUARE = 3.84
"""Chance gives a χ² this high once in twenty words."""


def merge_synonyms(class_counts: ClassCounts, thesaurus: Thesaurus) -> Rows:
    """A feature for each `=` line, which a word joins by its main sense alone, so that merging cannot
    chain from line to line. Words that the labels show to pull different ways are never merged."""
    chi_squares = signed_chi_square(class_counts)
    leanings, strengths = chi_squares.argmax(1), chi_squares.max(1)
    leaning_of_line: dict[Sense, int] = {}
    groups: list[Hashable] = list(range(len(class_counts.words)))
    for term in np.argsort(-strengths, kind="stable").tolist():
        if line := _synonym_line(class_counts.words[term], thesaurus):
            leaning = leaning_of_line.setdefault(line, leanings[term])
            if leanings[term] == leaning or strengths[term] < _SIGNIFICANT_CHI_SQUARE:
                groups[term] = line
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups])


def _synonym_line(word: str, thesaurus: Thesaurus) -> Sense | None:
    senses = thesaurus.senses(word)
    if not senses or senses[0].mark != "=":
        return None
    # A few lines hold both a word and its negation.
    return None if word[0] in NEGATORS and senses[0] in thesaurus.senses(word[1:]) else senses[0]


@dataclass(frozen=True)
class Cilin:
    """Merge synonyms, then keep the `count` features whose raised weight is highest."""

    thesaurus: Thesaurus
    count: int

    def __call__(self, class_counts: ClassCounts) -> Rows:
        merged = merge_synonyms(class_counts, self.thesaurus)
        return Top(self.raised_weights, self.count)(selected(class_counts, merged))[merged]

    def raised_weights(self, class_counts: ClassCounts) -> Floats:
        """Information gain · (1 + relatedness to the closest other word), among the best 2 · `count`."""
        weights = information_gain(class_counts)
        shortlist = np.argsort(-weights, kind="stable")[: 2 * self.count]
        weights[shortlist] *= 1 + np.array(
            self.thesaurus.closest([class_counts.words[word] for word in shortlist])
        )
        return weights

    def __str__(self) -> str:
        return f"synonyms merged, then top {self.count:,} by information gain and relatedness"


def cilin(lines: Iterable[str]) -> Recipe:
    thesaurus = Thesaurus(lines)
    return Recipe(
        name="cilin",
        selections=[Cilin(thesaurus, count) for count in (1000, 4000)],
        svms=[Svm(idf, cost, Transform.COUNT, Norm.L1) for cost in (1.0, 4.0, 16.0)],
    )

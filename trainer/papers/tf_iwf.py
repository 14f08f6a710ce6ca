"""χ² selection with TF-IWF weights (Li, Duan, Ji and Zhang), and the two TF-IDF recipes to compare with."""

from dataclasses import replace

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.models.stages.scorer import Norm, Transform
from tingfeng.trainer.classifiers import Svm
from tingfeng.trainer.features.class_counts import ClassCounts
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.selection import Top, chi_square
from tingfeng.trainer.weighting import Weighting, idf


def iwf(class_counts: ClassCounts) -> Floats:
    """log(occurrences of all features / occurrences of this one)."""
    occurrences = np.maximum(class_counts.occurrences.sum(1), 1)
    weights: Floats = np.log(occurrences.sum() / occurrences)
    return weights


def _svms(weighting: Weighting) -> list[Svm]:
    """On count / message length · weighting."""
    return [Svm(weighting, cost, Transform.COUNT, Norm.LENGTH) for cost in (0.03, 0.1, 0.3, 1.0)]


TF_IDF = Recipe(name="tf-idf", svms=_svms(idf))
CHI_TF_IDF = replace(TF_IDF, name="chi-tf-idf", selections=[Top(chi_square, 400), Top(chi_square, 4000)])
CHI_TF_IWF = replace(CHI_TF_IDF, name="chi-tf-iwf", svms=_svms(iwf))

"""Worked examples of the formulas behind the cascade, the weighted NB and TF-IWF."""

from math import log, sqrt

import numpy as np
import pytest

from tests.support.tiny_corpora import class_counts_of
from tingfeng.models.results import NB, SVM
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.order import ask_all, decide, in_order
from tingfeng.models.stages.scorer import Transform
from tingfeng.models.stages.stage import Scanned
from tingfeng.trainer.classifiers import NaiveBayes, Svm, feature_matrix
from tingfeng.trainer.papers.tf_iwf import CHI_TF_IWF, TF_IDF, iwf
from tingfeng.trainer.papers.weighted_nb import WeightedNaiveBayes, class_weights
from tingfeng.trainer.selection import Top, chi_square, information_gain, signed_chi_square
from tingfeng.trainer.weighting import hellinger

# Messages that hold each word, by class: bad 0 and 2, good 2 and 1, room 1 and 1.
# Occurrences: bad 0 and 2, good 3 and 1, room 1 and 1.
COUNTS = class_counts_of(["good good room", "good"], ["bad room", "bad good"])
BAD, GOOD, ROOM = range(3)
EVERY_ROW = np.arange(4)


def test_information_gain():
    three_hold_good = -(2 / 3 * log(2 / 3) + 1 / 3 * log(1 / 3))
    assert information_gain(COUNTS) == pytest.approx([log(2), log(2) - 3 / 4 * three_hold_good, 0], abs=1e-9)


def test_chi_square_counts_messages_and_takes_its_sign_from_ad_minus_bc():
    # good in the first class: A = 2, B = 1, C = 0, D = 1.
    good = 4 * (2 * 1 - 1 * 0) ** 2 / (3 * 1 * 2 * 2)
    assert signed_chi_square(COUNTS)[:, 0] == pytest.approx([-4, good, 0])
    assert chi_square(COUNTS) == pytest.approx([4, good, 0])
    assert Top(chi_square, 2)(COUNTS).tolist() == [0, 1, -1]


def test_nb_decides_when_dist_reaches_the_threshold():
    # "good" alone: both priors are 1/2, and Laplace gives P(good|c) = 3/6 and 2/7.
    first, second = log(1 / 2 * 3 / 6), log(1 / 2 * 2 / 7)
    dist = abs(first - second) / abs(first + second)
    scanned = Scanned([""] * 4, None, None, None, COUNTS.counts)
    for threshold, decider in [(dist - 0.001, NB), (dist + 0.001, SVM)]:
        stages = in_order(None, Cascade(NaiveBayes().fit(COUNTS), Svm().fit(COUNTS), threshold, 0.0))
        assert decide(stages, scanned).stages[1] == decider
        assert ask_all(stages, scanned)["nb"].sureness[1] == pytest.approx(dist, abs=5e-4)


def test_h_tcf_tds():
    # p(c|good) is (2 + 1/2)/4 and (1 + 1/2)/4, after one message of smoothing.
    h = sqrt(((sqrt(5 / 8) - sqrt(1 / 2)) ** 2 + (sqrt(3 / 8) - sqrt(1 / 2)) ** 2) / 2)
    assert hellinger(COUNTS)[[GOOD, ROOM]] == pytest.approx([h, 0])
    # Its share of each class's occurrences; its share of the messages over their mean of distinct words.
    tcf, tds = np.array([3 / 4, 1 / 4]), np.array([1 / 1.5, 0.5 / 2])
    assert class_weights(COUNTS, alpha=0)[GOOD] == pytest.approx(h * tcf * tds)


def test_the_weight_multiplies_the_probability_and_so_favours_its_own_class():
    scorer = WeightedNaiveBayes(1.0, Transform.COUNT).fit(COUNTS)
    expected = np.log(class_weights(COUNTS, alpha=1)[GOOD] * [4 / 7, 2 / 7])
    assert scorer.weights[GOOD] == pytest.approx(expected, rel=1e-3)
    assert scorer.weights[[BAD, GOOD]].argmax(1).tolist() == [1, 0]
    assert np.isfinite(scorer.score(COUNTS.counts, EVERY_ROW)).all()


@pytest.mark.parametrize(
    ("recipe", "good", "room"),
    [(CHI_TF_IWF, log(8 / 4), log(8 / 2)), (TF_IDF, 1 + log(5 / 4), 1 + log(5 / 3))],
)
def test_tf_is_the_count_over_the_length(recipe, good, room):
    svm = recipe.svms[0]
    matrix = feature_matrix(
        COUNTS.counts, int(svm.transform), int(svm.norm), svm.weighting(COUNTS).astype(np.float32)
    )
    assert matrix.toarray()[0] == pytest.approx([0, 2 / 3 * good, 1 / 3 * room])


def test_iwf_counts_occurrences_where_idf_counts_messages():
    once, thrice = iwf(class_counts_of(["once thrice thrice thrice"], [""]))
    assert (once, thrice) == pytest.approx((log(4), log(4 / 3)))

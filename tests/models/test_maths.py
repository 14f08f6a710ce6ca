"""The kernels' arithmetic against the formulas, written plainly."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy.sparse import csr_array

from tingfeng.models.results import NB
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.stages.hmm import ROLES, viterbi
from tingfeng.models.stages.scorer import Norm, Scorer, Transform
from tingfeng.models.stages.stage import record_scores, undecided


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_the_likeliest_of_all_paths(seed):
    random = np.random.default_rng(seed)
    start, transition, emission = (
        np.log(random.random(shape)).astype(np.float32) for shape in (ROLES, (ROLES, ROLES), (5, ROLES))
    )
    words = random.integers(5, size=seed % 4 + 1, dtype=np.int32)

    def log_probability(roles):
        steps = sum(transition[step] for step in pairwise(roles))
        return start[roles[0]] + steps + emission[words, list(roles)].sum()

    likeliest = max(map(log_probability, product(range(ROLES), repeat=len(words))))
    assert log_probability(viterbi(words, start, transition, emission)) == pytest.approx(likeliest, abs=1e-5)


@pytest.mark.parametrize(("transform", "norm", "classes"), list(product(Transform, Norm, (2, 5))))
def test_the_scorer_follows_its_formula_and_ignores_features_past_its_own(transform, norm, classes):
    random = np.random.default_rng(0)
    dense = random.poisson(1.0, (30, 12)).astype(np.float32)
    dense[:, 0] += 1
    sizes, sparse = random.integers(1, 50, 30, dtype=np.int32), csr_array(dense)
    scales, weights = random.random(10, np.float32), random.normal(size=(10, classes)).astype(np.float32)
    bias = random.normal(size=classes)

    own = dense[:, :10]
    values = {
        Transform.BINARY: own > 0,
        Transform.COUNT: own,
        Transform.LOG: (own > 0) + np.log(np.maximum(own, 1)),
    }[transform]
    divisors = {
        Norm.NONE: np.ones(30),
        Norm.L1: values @ scales,
        Norm.L2: np.linalg.norm(values * scales, axis=1),
        Norm.LENGTH: sizes,
    }[norm]
    counts = Counts(sparse.indptr, sparse.indices, sparse.data, sizes)
    scores = Scorer(int(transform), int(norm), scales, weights, bias).score(counts, np.arange(30))
    assert scores == pytest.approx(values @ weights / divisors[:, None] + bias, abs=1e-4)


def test_the_best_three_labels_are_ranked_and_ties_go_to_the_earlier():
    scores = np.random.default_rng(0).integers(4, size=(200, 6)).astype(float)
    decisions = undecided(200)
    record_scores(decisions, np.arange(200), scores, NB)
    assert decisions.labels.T.tolist() == np.argsort(-scores, axis=1, kind="stable")[:, :3].tolist()
    assert decisions.scores.T.tolist() == (-np.sort(-scores, axis=1)[:, :3]).tolist()

from itertools import combinations
from math import log

import numpy as np
import pytest

from tests.support.tiny_corpora import class_counts_of
from tingfeng.trainer.papers.textrank import LINKED_WORDS, google_distance, ngd_textrank, textrank


def test_google_distance():
    found = google_distance(
        np.array([100.0, 10, 1000]), np.array([10.0, 10, 1000]), np.array([5.0, 10, 1000]), 1000
    )
    assert found == pytest.approx([(log(100) - log(5)) / (log(1000) - log(10)), 0, 0])


def test_textrank_of_a_star():
    # hub = 0.15 + 0.85 · 2 · leaf, and leaf = 0.15 + 0.85 · hub / 2.
    hub = (0.15 + 0.85 * 2 * 0.15) / (1 - 0.85**2)
    leaf = 0.15 + 0.85 * hub / 2
    ranks = textrank(class_counts_of(["hub x", "hub x", "hub y"], ["z"]))
    assert ranks == pytest.approx([hub, leaf, leaf, 0.15], rel=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_ngd_textrank_solves_the_papers_equations(seed):
    random = np.random.default_rng(seed)
    messages = [set(random.choice(list("abcdefgh"), 3)) for _ in range(30)]
    class_counts = class_counts_of([" ".join(message) for message in messages], [])
    edges = np.zeros((len(class_counts.words),) * 2)
    for (i, first), (j, second) in combinations(enumerate(class_counts.words), 2):
        if both := sum({first, second} <= message for message in messages):
            logs = [log(sum(word in message for message in messages)) for word in (first, second)]
            edges[i, j] = edges[j, i] = 1 / (1 + (max(logs) - log(both)) / (log(30) - min(logs)))
    expected = np.linalg.solve(np.eye(len(edges)) - 0.85 * edges / edges.sum(0), np.full(len(edges), 0.15))
    assert ngd_textrank(class_counts) == pytest.approx(expected, rel=2e-3)


def test_a_long_message_links_only_the_words_it_repeats_most():
    words = [f"w{number:03}" for number in range(300)]
    ranks = textrank(class_counts_of([" ".join(words + words[-LINKED_WORDS:])], []))
    assert ranks == pytest.approx([0.15] * (300 - LINKED_WORDS) + [1] * LINKED_WORDS)

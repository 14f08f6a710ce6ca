"""TextRank on the graph of words that share a message, plain and with NGD (Qiu, He, Xue, Wang and Zhao)."""

import numpy as np
from scipy.sparse import coo_array, csr_array, triu

from tingfeng.models.arrays import Floats
from tingfeng.trainer.features.class_counts import ClassCounts

LINKED_WORDS = 40
"""How many of a message's words are linked, so that a long text costs its length and not its square."""
_DAMPING = 0.85
_ROUNDS = 50


def textrank(class_counts: ClassCounts) -> Floats:
    """Each word's rank when all edges weigh the same."""
    edges = _shared_messages(_linked_words(class_counts))
    return _ranks(edges, np.ones(edges.nnz))


def ngd_textrank(class_counts: ClassCounts) -> Floats:
    """Each word's rank when an edge weighs 1 / (1 + NGD)."""
    linked = _linked_words(class_counts)
    edges, holding = _shared_messages(linked), linked.sum(0)
    distances = google_distance(holding[edges.row], holding[edges.col], edges.data, len(class_counts.labels))
    return _ranks(edges, 1 / (1 + distances))


def google_distance(first: Floats, second: Floats, both: Floats, messages: int) -> Floats:
    """NGD, from the numbers of messages that hold the first word, the second and both."""
    apart = np.log(np.maximum(first, second) / both)
    distances: Floats = apart / np.maximum(np.log(messages / np.minimum(first, second)), 1e-12)
    return distances


def _linked_words(class_counts: ClassCounts) -> csr_array:
    """(messages, words): ones for the words that each message repeats most, then the commonest."""
    entries = class_counts.matrix.tocoo()
    order = np.lexsort((-class_counts.documents.sum(1)[entries.col], -entries.data, entries.row))
    places = np.arange(entries.nnz) - class_counts.matrix.indptr[entries.row]
    kept = order[places < LINKED_WORDS]
    return csr_array((np.ones(len(kept)), (entries.row[kept], entries.col[kept])), entries.shape)


def _shared_messages(linked: csr_array) -> coo_array:
    """(words, words), with each pair once."""
    return triu(linked.T @ linked, k=1, format="coo")


def _ranks(edges: coo_array, weights: Floats) -> Floats:
    """S(i) = 1 − d + d · Σ S(j) · w(j, i) / Σ w(j, ·), on the undirected graph."""
    half = csr_array((weights, edges.coords), edges.shape)
    strengths = np.maximum(half.sum(0) + half.sum(1), 1e-12)
    ranks = np.ones(len(strengths))
    for _ in range(_ROUNDS):
        votes = ranks / strengths
        ranks, before = 1 - _DAMPING + _DAMPING * (half @ votes + votes @ half), ranks
        if np.allclose(ranks, before, rtol=1e-4):
            break
    return ranks

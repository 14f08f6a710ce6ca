"""Fitting the gate's two parts, the HMM and the score of terms, and trying them on held-out rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Rows, Weights
from tingfeng.models.gate import Gate, raise_to_highest
from tingfeng.models.vocabulary import merge
from tingfeng.trainer.classifiers import Svm
from tingfeng.trainer.corpus import Corpus
from tingfeng.trainer.features import choose_features
from tingfeng.trainer.folds import Fold
from tingfeng.trainer.hmm_fitting import Segmented, fit_hmm
from tingfeng.trainer.placed_gate import PlacedGate
from tingfeng.trainer.weighting import root_hellinger_idf

_MARGIN = 0.5


class GateParts(NamedTuple):
    """Held-out messages' scores, before they are mixed."""

    rows: Rows
    whole_scores: Floats
    owners: Rows
    """Each sentence's row."""
    term_scores: Floats
    role_scores: Floats
    types: Floats

    def mixed(self, eta: float, hmm_weight: float) -> Floats:
        """Each row's subjectivity, had all of its sentences been scored."""
        scores = np.empty(len(self.rows))
        scores[self.rows] = np.maximum(self.whole_scores, -1e6)
        hmm_scores = self.role_scores + eta * self.types
        raise_to_highest(scores, self.owners, self.term_scores + hmm_weight * hmm_scores)
        return scores

    def without_terms(self) -> "GateParts":
        return self._replace(
            whole_scores=np.full(len(self.rows), -np.inf), term_scores=np.zeros(len(self.owners))
        )


@dataclass(frozen=True, eq=False)
class GateFitter:
    corpus: Corpus
    sides: Rows
    segmented: Segmented
    lexicon: frozenset[str]
    scores_terms: bool

    def fit(self, rows: Rows) -> PlacedGate:
        vocabulary, hmm = fit_hmm(self.segmented, rows, self.lexicon, self.corpus.alphabet)
        placed = PlacedGate(vocabulary, Gate(hmm, 1.0, None, _MARGIN, 0.0))
        if not self.scores_terms:
            return placed
        features = choose_features(self.corpus, rows, self.sides[rows], 2, None)
        both = merge(features.vocabulary, vocabulary)
        return PlacedGate(
            both, replace(placed.moved_to(both), terms=Svm(root_hellinger_idf, 0.25).fit(features.tally))
        )

    def hold_out(self, fold: Fold, role_weights: Weights | None) -> GateParts:
        vocabulary, gate = self.fit(fold.training)
        if role_weights is not None:
            gate = replace(gate, hmm=replace(gate.hmm, role_weights=role_weights))
        found, rows = self.corpus.scan(fold.held_out, vocabulary), np.arange(len(fold.held_out))
        sentences = gate.sentences(found.units, rows, vocabulary)
        types = replace(gate.hmm, eta=1.0).score(sentences.scan) - sentences.hmm_scores
        owners = fold.held_out[sentences.owners]
        whole_scores = gate.whole_scores(found, rows)
        return GateParts(
            fold.held_out, whole_scores, owners, sentences.term_scores, sentences.hmm_scores, types
        )

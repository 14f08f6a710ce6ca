"""Fitting the subjectivity gate, and setting its threshold by how many opinions get through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from tingfeng.models.alphabet import PUNCTUATION, STOP
from tingfeng.models.arrays import Floats, Rows, Weights
from tingfeng.models.batching import chunks
from tingfeng.models.gate import OBJECTIVE, SUBJECTIVE, Gate, raise_to_highest
from tingfeng.models.hmm import NO_WORD
from tingfeng.models.model import Model
from tingfeng.models.results import NEUTRAL
from tingfeng.models.scan import scan
from tingfeng.models.units import split_units
from tingfeng.models.vocabulary import Vocabulary, merge
from tingfeng.trainer.classifiers import Svm
from tingfeng.trainer.corpus import Corpus, build_corpus
from tingfeng.trainer.features import choose_features
from tingfeng.trainer.folds import Fold, Progress, each, split
from tingfeng.trainer.hmm_fitting import Segmented, fit_hmm
from tingfeng.trainer.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.weighting import root_hellinger_idf
from tingfeng.trainer.words import Segmenter, sample_rows

OPINION_RECALL = 0.975
"""The share of held-out opinions that must pass. A gate that swallows complaints is the worst fault."""

_HIGHEST_THRESHOLD = 0.1
"""Where the sides are far apart, the recall would allow more, but opinions from other domains would pay."""
_MARGIN = 0.5
_ETAS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 12.0)
_HMM_WEIGHTS = (0.02, 0.05, 0.1, 0.2, 0.4)
_CHARACTERS_TO_TAG = 1_000_000


class PlacedGate(NamedTuple):
    """A gate with the vocabulary that its term numbers refer to."""

    vocabulary: Vocabulary
    gate: Gate

    def moved_to(self, vocabulary: Vocabulary) -> Gate:
        """The same gate for a vocabulary that holds all of its terms."""
        old, hmm, terms = self.vocabulary.find(vocabulary.terms), self.gate.hmm, self.gate.terms
        hmm = replace(hmm, word_of_term=np.where(old >= 0, hmm.word_of_term[old], np.int32(NO_WORD)))
        if terms is not None:
            terms = terms.taking(old)
        return replace(self.gate, hmm=hmm, terms=terms)


class TrainedGate(NamedTuple):
    placed: PlacedGate
    scores: Floats
    """Each training row's subjectivity, from a gate that was not fitted on it."""
    figures: dict[str, float]

    def opened_for(self, opinions: Rows) -> "TrainedGate":
        """With its threshold lowered, if it would stop too many of these rows."""
        vocabulary, gate = self.placed
        threshold = min(gate.threshold, _letting_through(self.scores[opinions]))
        return self._replace(placed=PlacedGate(vocabulary, replace(gate, threshold=round(threshold, 4))))


def _letting_through(opinion_scores: Floats) -> float:
    # Just under a score, since opinions that tie with it must pass too.
    return float(np.quantile(opinion_scores, 1 - OPINION_RECALL, method="lower")) - 1e-4


class _Parts(NamedTuple):
    """Held-out messages' scores, before they are mixed."""

    rows: Rows
    whole_scores: Floats
    owners: Rows
    """Each sentence's row."""
    term_scores: Floats
    role_scores: Floats
    types: Floats


def borrow_gate(lender: Model, corpus: Corpus) -> TrainedGate:
    assert lender.gate is not None
    scores = []
    for texts in chunks(list(corpus.texts)):
        found = scan(split_units(texts, corpus.alphabet), lender.vocabulary)
        scores.append(lender.gate.subjectivity(found, np.arange(len(texts)), lender.vocabulary))
    return TrainedGate(PlacedGate(lender.vocabulary, lender.gate), np.concatenate(scores), {})


def train_gate(
    texts: Sequence[str],
    labels: Sequence[str],
    assigned_folds: Rows,
    segmenter: Segmenter,
    recipe: Recipe,
    lexicon: Iterable[str],
    seed: int,
    progress: Progress,
) -> TrainedGate:
    alphabet, scores_terms = segmenter.alphabet, recipe.gate_scores_terms
    sides = np.array([OBJECTIVE if label == NEUTRAL else SUBJECTIVE for label in labels])
    polarities = np.array([{NEGATIVE: 0, POSITIVE: 1}.get(label, -1) for label in labels])
    progress("Tagging words for the HMM", 0, 1)
    sampled = sample_rows(texts, _CHARACTERS_TO_TAG, seed)
    tagged = list(segmenter.sentences([texts[row] for row in sampled.tolist()]))
    owners = sampled[[row for row, _ in tagged]]
    segmented = Segmented([words for _, words in tagged], owners, sides[owners], polarities[owners])
    progress("Tagging words for the HMM", 1, 1)

    # Each text is there twice, once as speech recognition would give it, or the gate would learn that
    # whatever lacks punctuation is a headline.
    marks = dict.fromkeys(np.isin(alphabet.kinds, (PUNCTUATION, STOP)).nonzero()[0].tolist(), " ")
    both = [*texts, *(text.translate(marks) for text in texts)]
    corpus = build_corpus(both, alphabet, Segmenter(alphabet), longest=2, least=2 * max(recipe.least, 2))
    fitter = _Fitter(
        corpus, np.tile(sides, 2), segmented, frozenset(map(alphabet.fold, lexicon)), scores_terms
    )
    folds = split(np.tile(assigned_folds, 2))
    vocabulary, gate = fitter.fit(np.arange(len(both)))
    # Role weights shift with the number of rows. Where they are the whole score, a threshold found with
    # the folds' own would not fit the final gate.
    hold_out = partial(fitter.hold_out, role_weights=None if scores_terms else gate.hmm.role_weights)
    held_out = each(hold_out, folds, 2 * corpus.matrix.nnz, "Validating the gate", progress)
    parts = _Parts(*map(np.concatenate, zip(*held_out, strict=True)))

    opinions = np.tile(polarities >= 0 if (polarities >= 0).any() else sides == SUBJECTIVE, 2)
    mixes = product(_ETAS, _HMM_WEIGHTS if scores_terms else (1.0,))
    eta, weight = max(mixes, key=lambda mix: roc_auc_score(fitter.sides, _mixed(parts, *mix)))
    scores = _mixed(parts, eta, weight)
    threshold = _letting_through(scores[opinions])
    if scores_terms:
        threshold = min(threshold, _HIGHEST_THRESHOLD)
    whole = np.full(len(scores), -np.inf)
    whole[parts.rows] = parts.whole_scores
    figures = {
        "gate_opinion_recall": float((scores[opinions] >= threshold).mean()),
        "gate_neutral_recall": float((scores[fitter.sides == OBJECTIVE] < threshold).mean()),
        "gate_auc": roc_auc_score(fitter.sides, scores),
        "gate_auc_hmm_alone": roc_auc_score(fitter.sides, _mixed(_without_terms(parts), eta, 1.0)),
    }
    if scores_terms:
        figures["gate_auc_terms_alone"] = roc_auc_score(fitter.sides, _mixed(parts, 0.0, 0.0))

    gate = replace(gate, hmm=replace(gate.hmm, eta=eta), hmm_weight=weight, threshold=round(threshold, 4))
    served = np.where(whole >= threshold, whole, scores)
    return TrainedGate(PlacedGate(vocabulary, gate), served[: len(texts)], figures)


@dataclass(frozen=True, eq=False)
class _Fitter:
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

    def hold_out(self, fold: Fold, role_weights: Weights | None) -> _Parts:
        vocabulary, gate = self.fit(fold.training)
        if role_weights is not None:
            gate = replace(gate, hmm=replace(gate.hmm, role_weights=role_weights))
        found, rows = self.corpus.scan(fold.held_out, vocabulary), np.arange(len(fold.held_out))
        sentences = gate.sentences(found.units, rows, vocabulary)
        types = replace(gate.hmm, eta=1.0).score(sentences.scan) - sentences.hmm_scores
        owners = fold.held_out[sentences.owners]
        whole_scores = gate.whole_scores(found, rows)
        return _Parts(fold.held_out, whole_scores, owners, sentences.term_scores, sentences.hmm_scores, types)


def _mixed(parts: _Parts, eta: float, hmm_weight: float) -> Floats:
    scores = np.empty(len(parts.rows))
    scores[parts.rows] = np.maximum(parts.whole_scores, -1e6)
    raise_to_highest(
        scores, parts.owners, parts.term_scores + hmm_weight * (parts.role_scores + eta * parts.types)
    )
    return scores


def _without_terms(parts: _Parts) -> _Parts:
    return parts._replace(
        whole_scores=np.full(len(parts.rows), -np.inf), term_scores=np.zeros(len(parts.owners))
    )

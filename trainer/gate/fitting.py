"""Training the subjectivity gate: validation mixes its parts and sets its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from tingfeng.models.arrays import Floats, Rows, Weights
from tingfeng.models.results import NEUTRAL
from tingfeng.models.scanner.alphabet import PUNCTUATION, STOP
from tingfeng.models.scanner.vocabulary import merge
from tingfeng.models.stages.gate import OBJECTIVE, SUBJECTIVE, Gate, raise_to_highest
from tingfeng.trainer.classifiers import Svm
from tingfeng.trainer.data.folds import Fold, Progress, each, split
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.features.corpus import Corpus, build_corpus
from tingfeng.trainer.features.feature_set import choose_features
from tingfeng.trainer.features.words import Segmenter, sample_rows
from tingfeng.trainer.gate.hmm import Segmented, fit_hmm
from tingfeng.trainer.gate.transfer import PortableGate, TrainedGate
from tingfeng.trainer.plan import Plan
from tingfeng.trainer.recipes import RECALL_ALONE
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

    def fit(self, rows: Rows) -> PortableGate:
        vocabulary, hmm = fit_hmm(self.segmented, rows, self.lexicon, self.corpus.alphabet)
        portable = PortableGate(vocabulary, Gate(hmm, 1.0, None, _MARGIN, 0.0, 0.0))
        if not self.scores_terms:
            return portable
        features = choose_features(self.corpus, rows, self.sides[rows], 2, None)
        both = merge(features.vocabulary, vocabulary)
        return PortableGate(
            both,
            replace(portable.moved_to(both), terms=Svm(root_hellinger_idf, 0.25).fit(features.class_counts)),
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


_HIGHEST_THRESHOLD = 0.1
"""Where the sides are far apart, the recall would allow more, but opinions from other domains would pay."""
_ETAS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 12.0)
_HMM_WEIGHTS = (0.02, 0.05, 0.1, 0.2, 0.4)
_CHARACTERS_TO_TAG = 1_000_000


def train_gate(
    plan: Plan, texts: Sequence[str], labels: Sequence[str], assigned_folds: Rows, progress: Progress
) -> TrainedGate:
    alphabet, scores_terms = plan.alphabet, plan.recipe.gate_scores_terms
    sides = np.array([OBJECTIVE if label == NEUTRAL else SUBJECTIVE for label in labels])
    polarities = np.array([{NEGATIVE: 0, POSITIVE: 1}.get(label, -1) for label in labels])
    progress("Tagging words for the HMM", 0, 1)
    sampled = sample_rows(texts, _CHARACTERS_TO_TAG, plan.seed)
    tagged = list(Segmenter(alphabet, plan.words).sentences([texts[row] for row in sampled.tolist()]))
    owners = sampled[[row for row, _ in tagged]]
    segmented = Segmented([words for _, words in tagged], owners, sides[owners], polarities[owners])
    progress("Tagging words for the HMM", 1, 1)

    # Each text is there twice, once as speech recognition would give it, or the gate would learn that
    # whatever lacks punctuation is a headline.
    marks = dict.fromkeys(np.isin(alphabet.kinds, (PUNCTUATION, STOP)).nonzero()[0].tolist(), " ")
    both = [*texts, *(text.translate(marks) for text in texts)]
    corpus = build_corpus(both, alphabet, Segmenter(alphabet), longest=2, least=2 * max(plan.recipe.least, 2))
    fitter = GateFitter(
        corpus, np.tile(sides, 2), segmented, frozenset(map(alphabet.fold, plan.lexicon)), scores_terms
    )
    folds = split(np.tile(assigned_folds, 2))
    vocabulary, gate = fitter.fit(np.arange(len(both)))
    # Role weights shift with the number of rows. Where they are the whole score, a threshold found with
    # the folds' own would not fit the final gate.
    hold_out = partial(fitter.hold_out, role_weights=None if scores_terms else gate.hmm.role_weights)
    held_out = each(hold_out, folds, 2 * corpus.matrix.nnz, "Validating the gate", progress)
    parts = GateParts(*map(np.concatenate, zip(*held_out, strict=True)))

    opinions = np.tile(polarities >= 0 if (polarities >= 0).any() else sides == SUBJECTIVE, 2)
    mixes = product(_ETAS, _HMM_WEIGHTS if scores_terms else (1.0,))
    eta, weight = max(mixes, key=lambda mix: roc_auc_score(fitter.sides, parts.mixed(*mix)))
    scores = parts.mixed(eta, weight)
    threshold, alone = (
        min(letting_through(scores[opinions], recall), _HIGHEST_THRESHOLD if scores_terms else np.inf)
        for recall in (plan.recipe.opinion_recall, RECALL_ALONE)
    )
    whole = np.full(len(scores), -np.inf)
    whole[parts.rows] = parts.whole_scores
    figures = {
        "gate_opinion_recall": float((scores[opinions] >= threshold).mean()),
        "gate_neutral_recall": float((scores[fitter.sides == OBJECTIVE] < threshold).mean()),
        "gate_auc": roc_auc_score(fitter.sides, scores),
        "gate_auc_hmm_alone": roc_auc_score(fitter.sides, parts.without_terms().mixed(eta, 1.0)),
    }
    if scores_terms:
        figures["gate_auc_terms_alone"] = roc_auc_score(fitter.sides, parts.mixed(0.0, 0.0))

    gate = replace(
        gate,
        hmm=replace(gate.hmm, eta=eta),
        hmm_weight=weight,
        threshold=round(threshold, 4),
        threshold_alone=round(alone, 4),
    )
    served = np.where(whole >= threshold, whole, scores)
    return TrainedGate(PortableGate(vocabulary, gate), served[: len(texts)], figures)


def letting_through(opinion_scores: Floats, recall: float) -> float:
    # Just under a score, since opinions that tie with it must pass too.
    return float(np.quantile(opinion_scores, 1 - recall, method="lower")) - 1e-4

"""A gate on its way into a model: trained or borrowed, with the vocabulary that it was made for."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.batching import chunks
from tingfeng.models.model import Model
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.gate import Gate
from tingfeng.models.stages.hmm import NO_WORD
from tingfeng.trainer.features.corpus import Corpus

OPINION_RECALL = 0.975
"""The share of held-out opinions that must pass. A gate that swallows complaints is the worst fault."""


class PortableGate(NamedTuple):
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
    portable: PortableGate
    scores: Floats
    """Each training row's subjectivity, from a gate that was not fitted on it."""
    figures: dict[str, float]

    def opened_for(self, opinions: Rows) -> "TrainedGate":
        """With its threshold lowered, if it would stop too many of these rows."""
        vocabulary, gate = self.portable
        threshold = min(gate.threshold, letting_through(self.scores[opinions]))
        return self._replace(portable=PortableGate(vocabulary, replace(gate, threshold=round(threshold, 4))))


def letting_through(opinion_scores: Floats) -> float:
    # Just under a score, since opinions that tie with it must pass too.
    return float(np.quantile(opinion_scores, 1 - OPINION_RECALL, method="lower")) - 1e-4


def borrow_gate(lender: Model, corpus: Corpus) -> TrainedGate:
    assert lender.gate is not None
    scores = []
    for texts in chunks(list(corpus.texts)):
        found = scan(split_units(texts, corpus.alphabet), lender.vocabulary)
        scores.append(lender.gate.subjectivity(found, np.arange(len(texts)), lender.vocabulary))
    return TrainedGate(PortableGate(lender.vocabulary, lender.gate), np.concatenate(scores), {})

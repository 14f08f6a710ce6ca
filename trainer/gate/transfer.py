"""A gate on its way into a model: trained or borrowed, with the vocabulary that it was made for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats
from tingfeng.models.batching import chunks
from tingfeng.models.model import Model
from tingfeng.models.results import NEUTRAL
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import Vocabulary, vocabulary_from_keys
from tingfeng.models.stages.gate import Gate
from tingfeng.models.stages.hmm import NO_WORD
from tingfeng.trainer.features.corpus import Corpus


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


def lent_gate(lender: Model, classes: Sequence[str]) -> PortableGate:
    """It stops more where the classifiers behind it cannot say `neutral` themselves."""
    assert lender.gate is not None
    gate = lender.gate if NEUTRAL in classes else replace(lender.gate, threshold=lender.gate.threshold_alone)
    used = gate.hmm.word_of_term != NO_WORD
    if gate.terms is not None:
        used[: len(gate.terms.scales)] |= gate.terms.scales != 0
    whole, known = lender.vocabulary, used.nonzero()[0]
    vocabulary = vocabulary_from_keys(whole.keys[known], whole.keys[whole.continues], whole.longest)
    return PortableGate(vocabulary, PortableGate(whole, gate).moved_to(vocabulary))


def scored_gate(portable: PortableGate, corpus: Corpus) -> TrainedGate:
    vocabulary, gate = portable
    scores = [
        gate.subjectivity(
            scan(split_units(texts, corpus.alphabet), vocabulary), np.arange(len(texts)), vocabulary
        )
        for texts in chunks(list(corpus.texts))
    ]
    return TrainedGate(portable, np.concatenate(scores), {})

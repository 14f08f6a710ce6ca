"""The weights of phrases against contributions that are worked out plainly from the model's arrays."""

from collections import Counter
from dataclasses import replace
from math import log, sqrt
from random import Random

import numpy as np
import pytest

import tingfeng
from tests.support.tiny_corpora import CHINESE
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import term_keys
from tingfeng.models.stages.scorer import Norm, Transform

ROWS = CHINESE["sentiment"]
TEXTS = ["".join(text for text, _ in Random(seed).sample(ROWS, seed % 3 + 1)) for seed in range(60)]


@pytest.fixture(scope="module")
def trained():
    return tingfeng.train(*zip(*ROWS, strict=True), task="sentiment")


def plain_leads(model, scorer, text, winner, loser):
    """Each character's part in the lead, and the bias's. Every character of these texts is a unit."""
    runs = [(start, end) for start in range(len(text)) for end in range(start + 1, len(text) + 1)]
    keys = term_keys(split_units([text[start:end] for start, end in runs], model.alphabet))[0]
    terms = dict(zip(runs, model.vocabulary.find(keys).tolist(), strict=True))
    counts = Counter(term for term in terms.values() if 0 <= term < len(scorer.weights))
    transform = {Transform.BINARY: lambda count: 1, Transform.LOG: lambda count: 1 + log(count)}
    values = {term: transform[scorer.transform](count) for term, count in counts.items()}
    length = sqrt(sum((value * scorer.scales[term]) ** 2 for term, value in values.items()))
    norm = {Norm.NONE: 1, Norm.L2: length}[scorer.norm]
    leads = np.zeros(len(text))
    for (start, end), term in terms.items():
        if term in counts:
            lead = scorer.weights[term, winner] - scorer.weights[term, loser]
            leads[start:end] += lead * values[term] / norm / counts[term] / (end - start)
    return leads, scorer.bias[winner] - scorer.bias[loser]


@pytest.mark.parametrize(("stage", "threshold"), [("hmm", 0.0), ("nb", 0.0), ("svm", 2.0)])
def test_a_phrase_weighs_what_its_characters_contribute(trained, stage, threshold):
    model = replace(trained, cascade=replace(trained.cascade, threshold=threshold, blend=0.4))
    decided = [
        pair
        for pair in zip(TEXTS, model.classify(TEXTS, explain=True), strict=True)
        if pair[1].stage == stage
    ]
    assert len(decided) >= 5
    for text, result in decided:
        evidence, cascade = result.evidence, model.cascade
        if stage == "hmm":
            leads, _ = plain_leads(model, model.gate.terms, text, 0, 1)
        else:
            rivals = [model.classes.index(label) for label in (result.label, evidence.runners_up[0].label)]
            leads, bias = plain_leads(model, cascade.nb, text, *rivals)
            if stage == "svm":
                share, (own, own_bias) = 0.4 / sqrt(len(text)), plain_leads(model, cascade.svm, text, *rivals)
                leads, bias = own + share * leads, own_bias + share * bias
            assert evidence.runners_up[0].margin == pytest.approx(leads.sum() + bias, abs=2e-3)
        assert evidence.phrases
        for phrase in evidence.phrases:
            assert phrase.weight == pytest.approx(leads[phrase.start : phrase.end].sum(), abs=2e-3)

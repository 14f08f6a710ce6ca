"""Kernels index arrays without checking bounds, so a model's parts are checked against each other once."""

import numpy as np

from tingfeng.models.results import STAGES
from tingfeng.models.scanner.alphabet import LETTER, SIZE, Alphabet
from tingfeng.models.scanner.vocabulary import LONGEST_TERM, Vocabulary
from tingfeng.models.stages.calibration import IN_SCOPE, SIGNALS, Calibration, weight_table
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.gate import Gate
from tingfeng.models.stages.hmm import NO_WORD, ROLES, Hmm
from tingfeng.models.stages.scorer import Scorer, Transform


def check_shapes(
    classes: int,
    alphabet: Alphabet,
    vocabulary: Vocabulary,
    gate: Gate | None,
    cascade: Cascade,
    calibration: Calibration,
) -> None:
    """Raise ValueError, naming the first part that does not fit."""
    scorers = [scorer for scorer in (cascade.nb, cascade.svm) if scorer is not None]
    merged, pairs = cascade.feature_of_term, cascade.pairs
    fits = {
        "fold table": alphabet.shifts.shape == alphabet.kinds.shape == (SIZE,)
        and alphabet.kinds.max() <= LETTER,
        "vocabulary": _vocabulary_fits(vocabulary),
        "cascade": classes >= 2 and scorers and all(_scorer_fits(scorer, classes) for scorer in scorers),
        "term map": merged is None or (merged.shape == (vocabulary.size,) and merged.max() < vocabulary.size),
        "pair list": pairs is None
        or (_vocabulary_fits(pairs.vocabulary) and 0 <= pairs.first_feature < 1 << 30),
        "gate": gate is None or gate.terms is None or _scorer_fits(gate.terms, 2),
        "HMM": gate is None or _hmm_fits(gate.hmm, vocabulary.size),
        "calibration": {*STAGES, IN_SCOPE}.issuperset(calibration)
        and all(map(set(SIGNALS).issuperset, calibration.values()))
        and np.isfinite(weight_table(calibration)).all(),
    }
    for part, fit in fits.items():
        if not fit:
            raise ValueError(f"its {part} is malformed")


def _vocabulary_fits(vocabulary: Vocabulary) -> bool:
    return (
        vocabulary.keys.shape == vocabulary.continues.shape == (len(vocabulary.keys),)
        and 0 <= vocabulary.core <= vocabulary.size <= len(vocabulary.keys) < 1 << 24
        and 1 <= vocabulary.longest <= LONGEST_TERM
    )


def _scorer_fits(scorer: Scorer, classes: int) -> bool:
    return (
        scorer.weights.shape == (*scorer.scales.shape, classes) == (len(scorer.weights), *scorer.bias.shape)
        and len(scorer.weights) > 0
        and 0 <= scorer.transform < len(Transform)
        and all(np.isfinite(array).all() for array in (scorer.scales, scorer.weights, scorer.bias))
    )


def _hmm_fits(hmm: Hmm, terms: int) -> bool:
    words = len(hmm.log_emission)
    return (
        hmm.word_of_term.shape == (terms,)
        and NO_WORD <= hmm.word_of_term.min() <= hmm.word_of_term.max() < words
        and hmm.log_emission.shape == (*hmm.type_cues.shape, ROLES) == (words, ROLES)
        and hmm.log_transition.shape == (*hmm.log_start.shape, *hmm.role_weights.shape) == (ROLES, ROLES)
    )

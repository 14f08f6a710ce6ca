"""Kernels index arrays without checking bounds, so a model's parts are checked against each other once."""

from typing import TYPE_CHECKING

import numpy as np

from tingfeng.models.results import STAGES
from tingfeng.models.scanner.alphabet import LETTER, SIZE
from tingfeng.models.scanner.vocabulary import LONGEST_TERM, Vocabulary
from tingfeng.models.stages.calibration import IN_SCOPE, SIGNALS, weight_table
from tingfeng.models.stages.hmm import NO_WORD, ROLES, Hmm
from tingfeng.models.stages.net import Net
from tingfeng.models.stages.scorer import Scorer, Transform
from tingfeng.models.stages.tiles import TILE_COLUMNS
from tingfeng.models.text.subjects import PLACES_TO_A_SUBJECT

if TYPE_CHECKING:
    from tingfeng.models.model import Model


def check_shapes(model: "Model") -> None:
    """Raise ValueError, naming the first part that does not fit."""
    alphabet, vocabulary, gate, cascade = model.alphabet, model.vocabulary, model.gate, model.cascade
    calibration, correction, classes = model.calibration, model.correction, len(model.classes)
    if correction is not None and cascade.svm is not None:  # A correction may know further classes.
        classes = min(classes, len(cascade.svm.bias))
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
        "net": model.net is None or (cascade.svm is not None and _net_fits(model.net, classes)),
        "correction": correction is None
        or (cascade.svm is not None and _scorer_fits(correction.scorer, len(model.classes))),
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


def _net_fits(net: Net, classes: int) -> bool:
    width, layers, embeddings = len(net.attention), len(net.filters), len(net.embeddings)
    shapes: list[tuple[np.ndarray, tuple[int, ...]]] = [
        (net.embedding_scales, (embeddings,)),
        (net.place_embeddings, (PLACES_TO_A_SUBJECT, width)),
        (net.filters, (layers, 3, width, width)),
        (net.filter_biases, (layers, width)),
        (net.attention, (width,)),
        (net.heads, (2, width, classes)),
        (net.bias, (classes,)),
    ]
    return (
        width % TILE_COLUMNS == 0
        and layers <= 8
        and net.embeddings.shape == (embeddings, width)
        and net.embedding_of_term.ndim == 1
        and net.embedding_of_term.max(initial=-1) < embeddings
        and all(array.shape == shape and np.isfinite(array).all() for array, shape in shapes)
    )

"""What each stage of a model says about every message, also those that it would never be asked about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Rows, Weights
from tingfeng.models.batching import chunks
from tingfeng.models.model import Model
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.stages.stage import distances, undecided
from tingfeng.models.text.turns import customer_side


class Opinions(NamedTuple):
    """A row a message. The fields of a stage that the model lacks mean nothing."""

    subjectivity: Floats
    nb_labels: Ints
    nb_distances: Floats
    svm_labels: Rows
    leads: Weights
    """(messages, classes): each one's score less the best other's, by the SVM, or by NB if there is none."""


def ask_every_stage(model: Model, texts: Sequence[str]) -> Opinions:
    parts = [_ask(model, chunk) for chunk in chunks(list(texts))]
    return Opinions(*map(np.concatenate, zip(*parts, strict=True)))


def _ask(model: Model, texts: list[str]) -> Opinions:
    cascade, rows = model.cascade, np.arange(len(texts))
    spoken = customer_side(texts, calls=model.task == "intent")
    found = scan(split_units(spoken, model.alphabet), model.vocabulary)
    counts, by_nb = cascade.features(found), undecided(len(texts))
    cascade.ask_nb(counts, rows, by_nb)

    subjectivity = np.zeros(len(texts))
    if model.gate is not None:
        known = found.matches.recognised.nonzero()[0]
        subjectivity[known] = model.gate.subjectivity(found, known, model.vocabulary) - model.gate.threshold

    if cascade.pairs is not None:
        counts = cascade.pairs.added_to(counts, spoken, rows, model.alphabet)
    scores = cascade.final_scores(counts, rows)
    return Opinions(
        subjectivity, by_nb.labels[0], distances(by_nb, rows), scores.argmax(axis=1), _leads(scores)
    )


def _leads(scores: Floats) -> Weights:
    ranked = np.sort(scores, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    return np.asarray(scores - np.where(scores == best, second, best), np.float32)

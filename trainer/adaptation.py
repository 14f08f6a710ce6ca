"""Adapting a model with a few rows. Every stage of the base stays as it is, and a correction is added."""

from dataclasses import replace
from functools import partial

import numpy as np

from tingfeng.models.arrays import Rows
from tingfeng.models.model import Model
from tingfeng.models.results import LABELLED
from tingfeng.models.scanner.scan import Counts
from tingfeng.models.scanner.vocabulary import merge
from tingfeng.models.stages.correction import with_new_classes
from tingfeng.models.stages.order import ScoringStage
from tingfeng.trainer.card import write_card
from tingfeng.trainer.classifiers.assessment import Assessment, assess, numbered
from tingfeng.trainer.classifiers.confidence import uncertain_threshold
from tingfeng.trainer.classifiers.correction import blank_correction, fit_correction
from tingfeng.trainer.classifiers.validation import HeldOut
from tingfeng.trainer.data.examples import Examples
from tingfeng.trainer.data.folds import Progress, split
from tingfeng.trainer.data.written import background_texts
from tingfeng.trainer.features.corpus import Corpus
from tingfeng.trainer.gate.transfer import PortableGate, lent_gate
from tingfeng.trainer.plan import Plan

_ENOUGH_ROWS = 200
"""Fewer say too little about confidence and reject rates, so the base's are kept."""
_MISCALIBRATED = 0.08


def adapt(
    base: Model, plan: Plan, examples: Examples, corpus: Corpus, assigned: Rows, progress: Progress
) -> Model:
    """`corpus` holds the examples, then any off-topic texts. `assigned` is each one's fold."""
    start = _widened(base, plan, plan.classes(examples.labels), corpus, len(examples.texts))
    truth = numbered(examples.labels, start.classes, len(corpus.texts))
    background = start.scanned(background_texts()).counts
    folds, parts = split(assigned), []
    for done, fold in enumerate(folds):
        progress("Validating", done, len(folds))
        model = _corrected(start, background, corpus, truth, fold.training)
        parts.append(HeldOut.of(model.stages(), model.scanned([corpus.texts[row] for row in fold.held_out])))
    order = np.concatenate([fold.held_out for fold in folds])
    answers = numbered(examples.labels, start.labels, len(corpus.texts))[order]
    assessment = _assess(start, plan, HeldOut.joined(parts), answers)
    progress("Validating", len(folds), len(folds))
    return replace(
        _corrected(start, background, corpus, truth, np.arange(len(truth))),
        threshold=assessment.threshold,
        calibration=assessment.calibration,
        card=write_card(plan, examples, {"base": base.name}, assessment, {}),
    )


def _widened(base: Model, plan: Plan, classes: tuple[str, ...], corpus: Corpus, rows: int) -> Model:
    """The base, with room for the new terms and classes."""
    own = ((corpus.least > 0) & (corpus.matrix[:rows].sum(0) > 0)).nonzero()[0]
    vocabulary = merge(base.vocabulary, corpus.terms.vocabulary(own))
    gate = (
        lent_gate(plan.gate, classes) if plan.gate else base.gate and PortableGate(base.vocabulary, base.gate)
    )
    if gate:
        vocabulary = merge(vocabulary, gate.vocabulary)
    if base.task == "intent":  # It doubts unfamiliar text, and the new rows' terms are familiar now.
        vocabulary = replace(vocabulary, core=vocabulary.size)
    return replace(
        base,
        classes=classes,
        vocabulary=vocabulary,
        gate=gate.moved_to(vocabulary) if gate else None,
        correction=blank_correction(base.correction, vocabulary.size, len(classes)),
    )


def _corrected(start: Model, background: Counts, corpus: Corpus, truth: Rows, rows: Rows) -> Model:
    assert start.correction is not None
    rows = rows[truth[rows] >= 0]
    if len(rows) == 0:
        return start
    texts, labels = [corpus.texts[row] for row in rows], truth[rows]
    scanned, results = replace(start.scanned(texts), shifts=None), start.classify(texts)
    scores = [
        with_new_classes(stage.scores(scanned, np.arange(len(rows))), len(start.classes))
        for stage in start.stages()
        if isinstance(stage, ScoringStage)
    ]
    missed = (results.label_codes != labels) | (results.status_codes != LABELLED)
    correction = fit_correction(start.correction, scanned.counts, labels, scores, missed, background)
    return replace(start, correction=correction)


def _assess(start: Model, plan: Plan, held_out: HeldOut, truth: Rows) -> Assessment:
    """With the base's calibration, unless enough rows show that it does not hold for them."""
    thresholds = {stage.name: stage.threshold for stage in start.stages()}
    choose = partial(uncertain_threshold, plan.task, len(start.classes), plan.target_precision)
    kept = assess(
        held_out,
        truth,
        start.labels,
        thresholds,
        choose if plan.target_precision else lambda *_: start.threshold,
        start.calibration,
    )
    if (truth >= 0).sum() < _ENOUGH_ROWS:
        card = start.card
        return kept._replace(
            expected_rejects=card.expected_rejects, expected_unknown_share=card.expected_unknown_share
        )
    if kept.figures["calibration_error"] < _MISCALIBRATED:
        return kept
    refitted = assess(held_out, truth, start.labels, thresholds, choose)
    return refitted._replace(calibration=start.calibration | refitted.calibration)

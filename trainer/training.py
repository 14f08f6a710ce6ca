"""From labelled texts to a model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Rows
from tingfeng.models.card import Card
from tingfeng.models.model import Model, Task, load
from tingfeng.models.results import NEUTRAL
from tingfeng.models.turns import customer_side
from tingfeng.models.vocabulary import merge
from tingfeng.trainer.adaptation import AdaptingLearner, check_base
from tingfeng.trainer.assessment import STRAY, UNKNOWN, GateScores, assess, readable
from tingfeng.trainer.confidence import uncertain_threshold
from tingfeng.trainer.cookbook import find_recipe
from tingfeng.trainer.corpus import build_corpus, parse_corpus
from tingfeng.trainer.examples import prepare
from tingfeng.trainer.folding import build_alphabet
from tingfeng.trainer.folds import FOLDS, Progress, assign_folds, split
from tingfeng.trainer.gate_fitting import TrainedGate, borrow_gate, train_gate
from tingfeng.trainer.labels import NEGATIVE, POSITIVE, LabelMap
from tingfeng.trainer.learner import Learner, RecipeLearner
from tingfeng.trainer.papers.cascade import with_both_stages
from tingfeng.trainer.recipes import Recipe
from tingfeng.trainer.strays import stray_texts
from tingfeng.trainer.validation import ALWAYS_PASS_ON, cascade_threshold, hold_out
from tingfeng.trainer.words import Segmenter

_NO_GATE = (
    "No row is labelled neutral or objective, so this model has no gate and calls every message positive "
    "or negative. Add such rows, or borrow a gate with --gate starter:sentiment."
)
_WEAK_GATE = (
    "Most neutral rows read too much like opinions for the gate to stop them without losing complaints. If "
    "neutral means a middling opinion here, use `train intent`, which treats the three labels alike."
)


def train(
    texts: Iterable[Any],
    labels: Iterable[Any],
    *,
    task: Task,
    recipe: str | Recipe = "default",
    seed: int = 0,
    gate: Model | str | None = None,
    base: Model | str | None = None,
    target_precision: float | None = None,
    expand: str | None = None,
    pipelines: Iterable[str] = (),
    words: Iterable[str] = (),
    stopwords: Iterable[str] = (),
    lexicon: Iterable[str] = (),
    thesaurus: Sequence[str] | None = None,
    label_map: LabelMap | None = None,
    sources: Iterable[str] = (),
    progress: Progress | None = None,
) -> Model:
    """Train a model on lists, arrays or pandas columns. The same data and seed give the same model.

    `gate` lends its subjectivity gate, and `base` is a model to adapt. `target_precision` sets the
    `uncertain` threshold. `expand="dependency"` adds spaCy's pairs, from `pipelines` if given. `words` are
    further terms, `lexicon` sentiment words for the HMM, and `thesaurus` the lines of a Cilin file.
    """
    examples = prepare(texts, labels, task, label_map)
    chosen = find_recipe(recipe, task, thesaurus)
    if expand:
        chosen = with_both_stages(chosen)
    elif pipelines:
        raise TingfengError("Only dependency pairs use a pipeline. Add --expand dependency, or leave it out.")
    gate, base = _opened(gate), _opened(base)
    _check_options(task, chosen.name, gate, base, target_precision, expand)
    progress = progress or (lambda step, done, total: None)
    lender = gate or (base if base and base.gate else None)
    parents = [model for model in (base, gate) if model]
    alphabet = parents[0].alphabet if parents else build_alphabet()
    segmenter = Segmenter(alphabet, words)
    classes = _classes(task, examples.labels, base)

    progress("Scanning", 0, 1)
    spoken = customer_side(examples.texts, calls=task == "intent")
    strays = stray_texts(spoken, seed) if task == "intent" else []
    assigned = np.append(assign_folds(spoken, examples.labels, seed), np.arange(len(strays)) % FOLDS)
    corpus = build_corpus(
        spoken + strays, alphabet, segmenter, longest=chosen.ngrams, least=chosen.least, stopwords=stopwords
    )
    if expand:
        corpus = replace(corpus, parse=parse_corpus(spoken, alphabet, pipelines, progress))
    progress("Scanning", 1, 1)

    trained_gate = None
    if lender is not None:
        trained_gate = borrow_gate(lender, corpus)
        if base and task == "sentiment":
            trained_gate = trained_gate.opened_for((np.array(examples.labels) != NEUTRAL).nonzero()[0])
    elif task == "sentiment" and NEUTRAL in examples.labels:
        trained_gate = train_gate(
            spoken, examples.labels, assigned, segmenter, chosen, lexicon, seed, progress
        )

    folds = split(assigned)
    targets = _numbered(examples.labels, classes, len(strays))
    learner: Learner = (
        AdaptingLearner(corpus, targets, len(classes), base)
        if base
        else RecipeLearner(corpus, targets, len(classes), chosen).tuned(folds, progress)
    )
    held_out, order = hold_out(learner, folds, progress), np.concatenate([fold.held_out for fold in folds])
    # A base's NB has not learnt the new rows, so it settles nothing.
    threshold = ALWAYS_PASS_ON if base else cascade_threshold(held_out, targets[order], chosen.passing_cost)

    all_labels, gate_scores = classes, None
    if trained_gate is not None:
        all_labels = tuple(dict.fromkeys((*classes, NEUTRAL)))
        gate_scores = GateScores(
            trained_gate.scores[order], trained_gate.placed.gate.threshold, all_labels.index(NEUTRAL)
        )
    truth = _numbered(examples.labels, all_labels, len(strays))[order]
    choose_threshold = partial(uncertain_threshold, task, len(classes), target_precision)
    assessment = assess(held_out, truth, threshold, gate_scores, choose_threshold)

    progress("Fitting on all rows", 0, 1)
    vocabulary, cascade = learner.fit(np.arange(len(spoken)))
    cascade = replace(cascade, threshold=threshold)
    if trained_gate is not None:
        vocabulary = merge(vocabulary, trained_gate.placed.vocabulary)
        cascade = cascade.widened_to(vocabulary.size)
    progress("Fitting on all rows", 1, 1)
    card = Card(
        name=task,
        recipe=base.card.recipe if base else chosen.name,
        settings=learner.settings() | ({"gate": f"from {lender.name}"} if lender else {}),
        sources=list(
            dict.fromkeys([*sources, *(source for model in parents for source in model.card.sources)])
        ),
        rows=dict(Counter(examples.labels).most_common()),
        spellings=examples.spellings,
        validation=assessment.figures | readable(trained_gate.figures if trained_gate else {}),
        expected_rejects=assessment.expected_rejects,
        expected_unknown_share=assessment.expected_unknown_share,
        notes=_notes(task, trained_gate),
    )
    placed_gate = trained_gate and trained_gate.placed.moved_to(vocabulary)
    return Model(
        task,
        classes,
        assessment.threshold,
        card,
        alphabet,
        vocabulary,
        placed_gate,
        cascade,
        assessment.calibration,
    )


def _opened(model: Model | str | None) -> Model | None:
    return model if model is None or isinstance(model, Model) else load(model)


def _check_options(
    task: str,
    recipe: str,
    gate: Model | None,
    base: Model | None,
    target_precision: float | None,
    expand: str | None,
) -> None:
    if target_precision is not None and not 0 < target_precision <= 1:
        raise TingfengError(f"The target precision is a share such as 0.95, not {target_precision}.")
    if expand not in (None, "dependency"):
        raise TingfengError(f"There is no expansion {expand!r}. The only one is 'dependency'.")
    if gate is not None and gate.gate is None:
        raise TingfengError(
            f"{gate.name} has no gate to lend. Choose one that has, such as starter:sentiment."
        )
    if base is not None:
        check_base(base, task)
        if expand or recipe != "default":
            raise TingfengError("An adapted model keeps its base's recipe. Leave out --recipe and --expand.")


def _classes(task: Task, labels: Sequence[str], base: Model | None) -> tuple[str, ...]:
    """What the cascade tells apart: where both polarities are known, neutral is the gate's business."""
    found = dict.fromkeys([*(base.classes if base else ()), *sorted(set(labels))])
    if task == "sentiment" and NEGATIVE in found and POSITIVE in found:
        return NEGATIVE, POSITIVE
    return tuple(found)


def _notes(task: Task, gate: TrainedGate | None) -> list[str]:
    if gate is None:
        return [_NO_GATE] if task == "sentiment" else []
    return [_WEAK_GATE] if gate.figures.get("gate_neutral_recall", 1) < 0.5 else []


def _numbered(labels: Sequence[str], names: Sequence[str], strays: int) -> Rows:
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(label, UNKNOWN) for label in labels] + [STRAY] * strays)

"""From labelled texts to a model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Rows
from tingfeng.models.model import Model, Task, load
from tingfeng.models.results import NEUTRAL, StageName
from tingfeng.models.scanner.vocabulary import merge
from tingfeng.models.stages.gate import GateStage
from tingfeng.models.text.turns import customer_side
from tingfeng.trainer.adaptation import adapt
from tingfeng.trainer.card import write_card
from tingfeng.trainer.classifiers.assessment import assess, numbered
from tingfeng.trainer.classifiers.confidence import uncertain_threshold
from tingfeng.trainer.classifiers.learner import Learner
from tingfeng.trainer.classifiers.validation import cascade_threshold, hold_out
from tingfeng.trainer.data.examples import Examples, prepare
from tingfeng.trainer.data.folds import FOLDS, Progress, assign_folds, split
from tingfeng.trainer.data.labels import LabelMap
from tingfeng.trainer.data.off_topic import off_topic_texts
from tingfeng.trainer.features.corpus import Corpus, build_corpus, parse_corpus
from tingfeng.trainer.features.words import Segmenter
from tingfeng.trainer.gate.fitting import train_gate
from tingfeng.trainer.gate.transfer import TrainedGate, lent_gate, scored_gate
from tingfeng.trainer.papers.cascade import with_both_stages
from tingfeng.trainer.plan import Plan
from tingfeng.trainer.recipes import Recipe, find_recipe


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
    origins: Iterable[Any] | None = None,
    reviewed: Iterable[Any] | None = None,
    groups: Iterable[Any] = (),
    sources: Iterable[str] = (),
    progress: Progress | None = None,
) -> Model:
    """Train a model on lists, arrays or pandas columns. The same data and seed give the same model.

    `gate` lends its subjectivity gate, and `base` is a model to adapt. `target_precision` sets the
    `uncertain` threshold. `expand="dependency"` adds spaCy's pairs, from `pipelines` if given. `words` are
    further terms, `lexicon` sentiment words for the HMM, and `thesaurus` the lines of a Cilin file.
    `origins` names the file of each row, and a row that is true in `reviewed` replaces others of its text.
    Rows with equal `groups`, such as near copies, are validated together.
    """
    adapted = _opened(base)
    examples = prepare(
        texts,
        labels,
        task,
        label_map,
        base_labels=adapted.labels if adapted else (),
        origins=origins,
        reviewed=reviewed,
    )
    chosen = find_recipe(recipe, task, thesaurus)
    plan = Plan(
        task=task,
        recipe=with_both_stages(chosen) if expand else chosen,
        seed=seed,
        gate=_opened(gate),
        base=adapted,
        target_precision=target_precision,
        expand=expand,
        pipelines=list(pipelines),
        words=list(words),
        stopwords=list(stopwords),
        lexicon=list(lexicon),
        groups=_of_examples(list(groups), examples),
        sources=list(sources),
    )
    return _carry_out(plan, examples, progress or (lambda step, done, total: None))


def _of_examples(groups: list[Any], examples: Examples) -> list[object]:
    rows = len(examples.rows) + sum(map(len, examples.dropped.values()))
    if groups and len(groups) != rows:
        raise TingfengError(f"There are {rows:,} texts but {len(groups):,} groups. Give each text one group.")
    return [groups[row] for row in examples.rows] if groups else []


def _opened(model: Model | str | None) -> Model | None:
    return model if model is None or isinstance(model, Model) else load(model)


def _carry_out(plan: Plan, examples: Examples, progress: Progress) -> Model:
    labels, classes = examples.labels, plan.classes(examples.labels)
    spoken = customer_side(examples.texts, calls=plan.task == "intent", markup=plan.alphabet.reads_markup)
    off_topic = off_topic_texts(spoken, plan.seed) if plan.task == "intent" else []
    assigned = np.append(
        assign_folds(spoken, labels, plan.seed, 1 if plan.base else FOLDS, plan.groups),
        np.arange(len(off_topic)) % FOLDS,
    )
    corpus = _scan(plan, spoken, off_topic, progress)
    if plan.base:
        return adapt(plan.base, plan, examples, corpus, assigned, progress)
    gate = _gate(plan, corpus, labels, classes, assigned, progress)

    folds, targets = split(assigned), numbered(labels, classes, len(assigned))
    learner = Learner(corpus, targets, len(classes), plan.recipe).tuned(folds, progress)
    held_out, order = hold_out(learner, folds, progress), np.concatenate([fold.held_out for fold in folds])
    thresholds: dict[StageName, float] = {
        "nb": cascade_threshold(held_out, targets[order], plan.recipe.passing_cost)
    }

    answers = tuple(dict.fromkeys((*classes, NEUTRAL))) if gate else classes
    if gate:
        front = GateStage(gate.portable.gate, answers.index(NEUTRAL))
        held_out, thresholds[front.name] = held_out.behind(front, gate.scores[order]), front.threshold
    choose_threshold = partial(uncertain_threshold, plan.task, len(classes), plan.target_precision)
    assessment = assess(
        held_out, numbered(labels, answers, len(assigned))[order], answers, thresholds, choose_threshold
    )

    progress("Fitting on all rows", 0, 1)
    vocabulary, cascade = learner.fit(np.arange(len(spoken)))
    vocabulary = merge(vocabulary, gate.portable.vocabulary) if gate else vocabulary
    progress("Fitting on all rows", 1, 1)
    return Model(
        task=plan.task,
        classes=classes,
        threshold=assessment.threshold,
        card=write_card(plan, examples, learner.settings(), assessment, gate.figures if gate else {}),
        alphabet=corpus.alphabet,
        vocabulary=vocabulary,
        gate=gate and gate.portable.moved_to(vocabulary),
        cascade=replace(cascade, threshold=thresholds["nb"]).widened_to(vocabulary.size),
        calibration=assessment.calibration,
    )


def _scan(plan: Plan, texts: list[str], off_topic: list[str], progress: Progress) -> Corpus:
    progress("Scanning", 0, 1)
    recipe, segmenter = plan.recipe, Segmenter(plan.alphabet, plan.words)
    corpus = build_corpus(
        texts + off_topic,
        plan.alphabet,
        segmenter,
        longest=recipe.ngrams,
        least=recipe.least,
        stopwords=plan.stopwords,
    )
    progress("Scanning", 1, 1)
    if plan.expand:
        return replace(corpus, parse=parse_corpus(texts, plan.alphabet, plan.pipelines, progress))
    return corpus


def _gate(
    plan: Plan, corpus: Corpus, labels: Sequence[str], classes: Sequence[str], folds: Rows, progress: Progress
) -> TrainedGate | None:
    if plan.gate is not None:
        return scored_gate(lent_gate(plan.gate, classes), corpus)
    if plan.task == "sentiment" and NEUTRAL in labels:
        return train_gate(plan, corpus.texts, labels, folds, progress)
    return None

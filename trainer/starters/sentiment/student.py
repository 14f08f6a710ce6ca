"""Fitting the starter's stages to lessons, and putting them together."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from tingfeng.models.model import Model
from tingfeng.models.model_file import Card
from tingfeng.models.results import NEUTRAL
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import merge
from tingfeng.trainer.classifiers import NaiveBayes, Svm
from tingfeng.trainer.classifiers.learner import Fit, Learner
from tingfeng.trainer.classifiers.net import Lessons, TrainableNet
from tingfeng.trainer.data.folds import Progress, assign_folds
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.features.corpus import build_corpus
from tingfeng.trainer.features.words import Segmenter
from tingfeng.trainer.gate.fitting import train_gate
from tingfeng.trainer.gate.transfer import PortableGate, TrainedGate
from tingfeng.trainer.plan import Plan
from tingfeng.trainer.recipes import default
from tingfeng.trainer.starters.sentiment.labelled import CLASSES
from tingfeng.trainer.starters.sentiment.lessons import FACTS, FRAMED, WRITTEN, Lesson
from tingfeng.trainer.starters.sentiment.word_vectors import WordVectors
from tingfeng.trainer.weighting import hellinger, root_hellinger_idf

# These were chosen on held-out training rows, to serve every corpus and not mainly the largest. Rarer
# n-grams add little accuracy, and would push the model out of the processor's cache.
RECIPE = replace(
    default("sentiment"),
    least=12,
    nbs=[NaiveBayes(1.0, exponent=hellinger)],
    svms=[Svm(root_hellinger_idf, 0.15)],
    blends=[0.15],
    opinion_recall=0.997,
)
_NET_SCALE, _SVM_SHARE = 0.35, 0.5
_HEAD_STARTS = (0.09, 0.11, 0.0)
"""For each class. Complaints and neutral text are missed more often than praise."""
_SVM_THRESHOLD, _NB_THRESHOLD, _SHORT = 0.8, 0.028, 16
_CLEAR = 0.6
"""The linear stages learn from labels, so only from lessons in which one class is this likely."""
_GATE_OPINIONS, _CLEARLY = 40_000, 0.9


def fit_cascade(lessons: Sequence[Lesson], progress: Progress) -> Fit:
    progress("Fitting NB and the SVM", 0, 1)
    random, alphabet = Random(0), build_alphabet()
    # Frames turn a word both ways, which would only blur its weight here.
    clear = [lesson for lesson in lessons if lesson.target.max() >= _CLEAR and lesson.source != FRAMED]
    drawn = [lesson for lesson in clear for _ in range(int(lesson.weight + random.random()))]
    texts, labels = [lesson.text for lesson in drawn], np.array([lesson.target.argmax() for lesson in drawn])
    corpus = build_corpus(texts, alphabet, Segmenter(alphabet), longest=RECIPE.ngrams, least=RECIPE.least)
    return Learner(corpus, labels, len(CLASSES), RECIPE).fit(np.arange(len(texts)))


def fit_gate(lessons: Sequence[Lesson], lexicon: Sequence[str], progress: Progress) -> TrainedGate:
    """It learns to stop plain facts only. Chatty neutral text is for the stages behind it."""
    clear = [
        (lesson, CLASSES[lesson.target.argmax()]) for lesson in lessons if lesson.target.max() >= _CLEARLY
    ]
    facts = [row for row in clear if row[1] == NEUTRAL and row[0].source in (*FACTS, "headlines", WRITTEN)]
    opinions = [row for row in clear if row[1] != NEUTRAL and len(row[0].text) < 300]
    rows = facts + Random(0).sample(opinions, min(_GATE_OPINIONS, len(opinions)))
    texts, labels = [lesson.text for lesson, _ in rows], [label for _, label in rows]
    plan = Plan(task="sentiment", recipe=RECIPE, lexicon=lexicon)
    return train_gate(plan, texts, labels, assign_folds(texts, labels, seed=0), progress)


def fit_net(
    net: TrainableNet, lessons: Sequence[Lesson], words: WordVectors, epochs: float, progress: Progress
) -> TrainableNet:
    found = scan(split_units([lesson.text for lesson in lessons], build_alphabet()), words.vocabulary)
    targets, weights = (
        np.array([lesson.target for lesson in lessons]),
        np.array([lesson.weight for lesson in lessons]),
    )
    return net.fit(Lessons(found, targets, weights), epochs, progress)


def assemble(card: Card, gate: PortableGate, linear: Fit, net: TrainableNet, words: WordVectors) -> Model:
    """Not calibrated yet."""
    vocabulary = merge(merge(linear.vocabulary, words.vocabulary), gate.vocabulary)
    served = net.served(words.vocabulary.find(vocabulary.terms), _NET_SCALE)
    return Model(
        task="sentiment",
        classes=CLASSES,
        threshold=0.0,
        card=card,
        alphabet=build_alphabet(),
        vocabulary=vocabulary,
        gate=gate.moved_to(vocabulary),
        cascade=replace(linear.cascade, threshold=_NB_THRESHOLD),
        calibration={},
        net=replace(
            served,
            bias=served.bias + _HEAD_STARTS,
            svm_share=_SVM_SHARE,
            threshold=_SVM_THRESHOLD,
            short=_SHORT,
        ),
    )

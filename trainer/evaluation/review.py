"""Where a person's time improves a model most: messages worth labelling, and labels worth doubting."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from tingfeng.errors import TingfengError
from tingfeng.models.model import Model, Task
from tingfeng.models.results import EMPTY
from tingfeng.trainer.data.checks import canonical_text
from tingfeng.trainer.data.examples import Examples
from tingfeng.trainer.data.folds import Progress, assign_folds, split
from tingfeng.trainer.plan import check_base
from tingfeng.trainer.training import train

SHORTLIST = 10_000
"""The least certain messages, among which variety decides."""
NEAR_DUPLICATE = 0.8
"""The cosine between character n-grams at which a message adds nothing to one already picked."""

_COMPARED_CHARS = 500
_DIGITS = re.compile(r"\d+")


class Candidate(NamedTuple):
    confidence: float
    text: str
    label: str
    source: str


def worth_labelling(
    model: Model, batches: Iterable[tuple[list[str], list[str]]], count: int, known: Iterable[str] = ()
) -> list[Candidate]:
    """Up to `count` unsure and varied messages, best first, from batches of texts and their sources.

    Copies of `known` texts are passed over. Memory does not grow with the number of batches.
    """
    passed_over = set(map(_template, known))
    shortlist: dict[str, Candidate] = {}
    ceiling = np.inf
    for texts, sources in batches:
        results = model.classify(texts)
        for row in np.flatnonzero((results.confidences < ceiling) & (results.status_codes != EMPTY)).tolist():
            if (key := _template(texts[row])) not in passed_over:
                label, confidence = model.labels[results.label_codes[row]], results.confidences.item(row)
                shortlist.setdefault(key, Candidate(confidence, texts[row], label, sources[row]))
        if len(shortlist) > 2 * SHORTLIST:
            shortlist = dict(sorted(shortlist.items(), key=lambda item: item[1])[:SHORTLIST])
            ceiling = max(shortlist.values()).confidence
    return _varied(sorted(shortlist.values())[:SHORTLIST], count)


def _template(text: str) -> str:
    """Equal for messages that differ only in an order number or an amount."""
    return _DIGITS.sub("0", canonical_text(text))


def _varied(candidates: list[Candidate], count: int) -> list[Candidate]:
    """Each pick is the best by doubt × distance from the nearest earlier pick."""
    if not candidates:
        return []
    # The marks give a text of one character an n-gram too.
    texts = [f"^{_template(candidate.text[:_COMPARED_CHARS])}$" for candidate in candidates]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(2, 3), dtype=np.float32).fit_transform(texts)
    by_term = vectors.T.tocsr()
    doubt = 1.001 - np.array([candidate.confidence for candidate in candidates])
    likeness = np.zeros(len(candidates))
    picks: list[Candidate] = []
    while len(picks) < count and likeness.min() < NEAR_DUPLICATE:
        best = int(np.argmax(doubt * (1 - likeness) * (likeness < NEAR_DUPLICATE)))
        picks.append(candidates[best])
        likeness = np.maximum(likeness, (vectors[best] @ by_term).toarray()[0])
    return picks


class Doubt(NamedTuple):
    confidence: float
    example: int
    likelier_label: str


def doubtful_labels(examples: Examples, task: Task, progress: Progress) -> list[Doubt]:
    """The examples that a model trained without them confidently labels otherwise, surest first.

    The model under review cannot tell: it has learnt the wrong labels by heart.
    """
    texts, labels = examples.texts, examples.labels
    folds = split(assign_folds(texts, labels, seed=0))
    doubts = []
    for done, fold in enumerate(folds):
        progress("Judging each row by the others", done, len(folds))
        others, held_out = fold.training.tolist(), fold.held_out.tolist()
        model = train([texts[row] for row in others], [labels[row] for row in others], task=task)
        for row, result in zip(held_out, model.classify([texts[row] for row in held_out]), strict=True):
            can_judge = result.status == "labelled" and labels[row] in model.labels
            if can_judge and result.label and result.label != labels[row]:
                doubts.append(Doubt(result.confidence, row, result.label))
    return sorted(doubts, reverse=True)


def can_be_adapted(model: Model) -> bool:
    """Whether reviewed rows can improve it without the data that it was trained on."""
    try:
        check_base(model, model.task)
    except TingfengError:
        return False
    return True

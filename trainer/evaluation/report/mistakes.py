"""The errors that a model was surest of, with the phrases that misled it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.results import NONE, Phrase, Result
from tingfeng.trainer.evaluation.figures import Evaluation

_MOST_MISTAKES = 20
_WHOLE_TEXT = 300
"""Of a longer text, only the phrases and their surroundings are shown."""


class Piece(NamedTuple):
    text: str
    weight: float | None = None
    """Set if the piece is one of the deciding phrases."""


class Mistake(NamedTuple):
    row: int
    truth: str
    result: Result
    pieces: list[Piece]


def confident_mistakes(evaluation: Evaluation) -> list[Mistake]:
    """Each text once. Rows whose label the model lacks come last, since they teach least."""
    results, texts, names = evaluation.results, evaluation.texts, evaluation.names
    wrong = (~evaluation.right & (results.label_codes != NONE)).nonzero()[0]
    missing = set(evaluation.figures.missing_labels)
    hopeless = np.array([name in missing for name in names])[evaluation.truth[wrong]]
    rows: dict[str, int] = {}
    for row in wrong[np.lexsort((-results.confidences[wrong], hopeless))].tolist():
        rows.setdefault(texts[row], row)
        if len(rows) == _MOST_MISTAKES:
            break
    explained = evaluation.model.classify(rows, explain=True, threshold=evaluation.threshold)
    return [
        Mistake(
            row,
            names[evaluation.truth[row]],
            result,
            list(excerpt(text, result.evidence.phrases if result.evidence else [])),
        )
        for (text, row), result in zip(rows.items(), explained, strict=True)
    ]


def excerpt(text: str, phrases: Sequence[Phrase]) -> Iterator[Piece]:
    """The text in order, cut at the phrases."""
    keep = _WHOLE_TEXT if len(text) <= _WHOLE_TEXT else _WHOLE_TEXT // (2 + 2 * len(phrases))

    def shortened(stretch: str) -> str:
        return stretch if len(stretch) <= 3 * keep else f"{stretch[:keep]} … {stretch[-keep:]}"

    done = 0
    for phrase in sorted(phrases, key=lambda phrase: phrase.start):
        yield Piece(shortened(text[done : phrase.start]))
        yield Piece(shortened(phrase.text), phrase.weight)
        done = phrase.end
    yield Piece(shortened(text[done:]))

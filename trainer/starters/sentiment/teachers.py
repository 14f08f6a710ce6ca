"""A teacher for each language, sized so that two CPU cores fine-tune both in about an hour."""

import re
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

import numpy as np

from tingfeng.models.arrays import Weights
from tingfeng.models.stages.pairs import language_of
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.data.written import Example
from tingfeng.trainer.starters.sentiment.labelled import from_corpus, written_contrasts
from tingfeng.trainer.starters.sources import Corpora
from tingfeng.trainer.teaching.classifier import ClassifierTeacher
from tingfeng.trainer.teaching.fine_tuning import Encoder, fine_tune

ENCODERS = {
    "zh": Encoder("google-bert/bert-base-chinese", layers=8, trained_layers=4),
    "en": Encoder("distilbert/distilroberta-base", layers=6, trained_layers=4),
}
_ROWS = {
    "zh": {
        "weibo-emotion": 12_000,
        "comments": 3000,
        "weibo-subjectivity": 3600,
        "takeaway": 1400,
        "shopping": 2400,
    },
    "en": {"tweets": 15_000, "reddit": 12_000, "dynasent": 7800, "movie-polarity": 1200},
}
_LINK = re.compile("https?://[!-~]+")


class Teachers:
    """Both teachers as one: a text goes to that of its language."""

    def __init__(self, work: Path, progress: Progress) -> None:
        self._folders = {language: work / f"teacher-{language}" for language in ENCODERS}
        self._progress = progress
        self.of = {
            language: ClassifierTeacher(folder, progress) for language, folder in self._folders.items()
        }

    def fine_tune(self, corpora: Corpora) -> None:
        for language, folder in self._folders.items():
            texts, labels = zip(*_examples(corpora, language), strict=True)
            fine_tune(
                ENCODERS[language], [_LINK.sub("", text) for text in texts], labels, folder, self._progress
            )

    def probabilities(self, texts: Sequence[str]) -> Weights:
        return self._ask(ClassifierTeacher.probabilities, [_LINK.sub("", text) for text in texts])

    def vectors(self, words: Sequence[str]) -> Weights:
        # RoBERTa knows a word in running text by the space before it.
        return self._ask(ClassifierTeacher.vectors, [f" {word}" for word in words])

    def _ask(
        self, question: Callable[[ClassifierTeacher, Sequence[str]], Weights], texts: list[str]
    ) -> Weights:
        rows = {
            language: [row for row, text in enumerate(texts) if language_of(text) == language]
            for language in self.of
        }
        answers = [
            question(self.of[language], [texts[row] for row in own]) for language, own in rows.items() if own
        ]
        return np.concatenate(answers)[np.argsort([row for own in rows.values() for row in own])]


def _examples(corpora: Corpora, language: str) -> list[Example]:
    """Each corpus gives as many of every class, or its own class shares would leak into other domains."""
    examples: list[Example] = []
    for corpus, rows in _ROWS[language].items():
        own, random = from_corpus(corpora, corpus), Random(corpus)
        labels = sorted({example.label for example in own})
        for label in labels:
            alike = [example for example in own if example.label == label]
            random.shuffle(alike)
            examples += islice(cycle(alike), rows // len(labels))
    Random(0).shuffle(examples)
    # The contrasts come in the second half, once the plain cases are learnt.
    late = examples[len(examples) // 2 :] + written_contrasts(language)
    Random(1).shuffle(late)
    return examples[: len(examples) // 2] + late

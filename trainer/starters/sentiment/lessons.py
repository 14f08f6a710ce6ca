"""What the student learns from: texts, each with its probabilities and a weight."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Weights
from tingfeng.models.results import NEUTRAL
from tingfeng.models.stages.pairs import language_of
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.data.written import TEXTS, Example, contrasts, written
from tingfeng.trainer.starters.hotline import composed_call
from tingfeng.trainer.starters.sentiment.frames import framed_examples
from tingfeng.trainer.starters.sentiment.labelled import CLASSES, from_corpus, written_contrasts
from tingfeng.trainer.starters.sentiment.teachers import Teachers
from tingfeng.trainer.starters.sentiment.unlabelled import UNLABELLED, pieces_of
from tingfeng.trainer.starters.sources import Corpora, is_held_out, likeness

WRITTEN, FRAMED = "written", "framed"
LABELLED = {
    "weibo-emotion": (1.5, 0.5, 0),
    "comments": (2.0, 0.8, 0),
    "weibo-subjectivity": (0.9, 0.6, 8000),
    "takeaway": (1.2, 0.3, 0),
    "shopping": (0.6, 1.0, 0),
    "weibo": (0.5, 1.0, 0),
    "tweets": (0.8, 1.0, 12_000),
    "reddit": (0.9, 0.0, 14_000),
    "dynasent": (2.0, 1.0, 0),
    "movie-polarity": (0.7, 1.0, 0),
    **{f"amazon-{domain}": (0.6, 1.0, 0) for domain in ("books", "dvd", "electronics", "kitchen")},
}
"""Each corpus's weight; how far its classes are balanced, from 0 to 1; and for those with noisy labels, how
many rows a teacher has half the say in."""
FACTS = {"wiki-objective": 500, "movie-subjectivity": 800, "travel": 800, "clinc": 2000, "massive": 1500}
"""How many rows each gives as neutral."""
_NOT_FACTS = (
    "subjective",
    "thanks_bye",
    "thank_you",
    "oos",
    "general_praise",
    "music_likeness",
    "music_dislikeness",
)
_TAUGHT_WEIGHT, _WRITTEN_WEIGHT = 0.8, 2.5
_LONG = 400
"""Characters, past which a text is drawn less often."""
_MARKS = re.compile(r"[^\w\s\[\]]")
_SURE = np.eye(len(CLASSES), dtype=np.float32)


class Lesson(NamedTuple):
    text: str
    target: Weights
    weight: float
    source: str


def sure_lessons(examples: Iterable[Example], weight: float, source: str) -> list[Lesson]:
    return [Lesson(text, _SURE[CLASSES.index(label)], weight, source) for text, label in examples]


def all_lessons(corpora: Corpora, teachers: Teachers) -> list[Lesson]:
    random = Random(0)
    lessons = [lesson for corpus in LABELLED for lesson in _labelled(corpora, corpus, teachers)]
    lessons += [lesson for corpus in UNLABELLED for lesson in _taught(corpora, corpus, teachers)]
    lessons += [*_facts(corpora, random), *_calls(corpora, random), *_written(random)]
    held_out = [example for corpus in LABELLED for example in from_corpus(corpora, corpus, held_out=True)]
    held_out += written_contrasts("zh", held_out=True) + written_contrasts("en", held_out=True)
    unseen = {likeness(example.text) for example in held_out}
    kept = [
        lesson
        for lesson in lessons
        if likeness(lesson.text) not in unseen and not corpora.is_in_a_test(lesson.text)
    ]
    return kept + list(_as_spoken(kept, random))


def _labelled(corpora: Corpora, corpus: str, teachers: Teachers) -> Iterator[Lesson]:
    (weight, balance, taught), examples = LABELLED[corpus], from_corpus(corpora, corpus)
    counts = Counter(example.label for example in examples)
    lessons = Random(0).sample(sure_lessons(examples, weight, corpus), len(examples))
    opinions = teachers.probabilities([lesson.text for lesson in lessons[:taught]]) if taught else ()
    for row, (text, target, *_) in enumerate(lessons):
        rarity = len(examples) / len(counts) / counts[CLASSES[target.argmax()]]
        mixed = 0.55 * target + 0.45 * opinions[row] if row < taught else target
        yield Lesson(text, mixed, weight * rarity**balance * min(1, _LONG / len(text)), corpus)


def _taught(corpora: Corpora, corpus: str, teachers: Teachers) -> Iterator[Lesson]:
    texts = pieces_of(corpora, corpus)
    for text, target in zip(texts, teachers.probabilities(texts), strict=True):
        if corpus == "headlines":  # A headline is a report, unless it is bad news.
            target = np.array([target[0], 1 - target[0], 0], np.float32)
        yield Lesson(text, target, _TAUGHT_WEIGHT, corpus)


def _facts(corpora: Corpora, random: Random) -> Iterator[Lesson]:
    for corpus, most in FACTS.items():
        rows = corpora.training_rows(corpus)
        texts = [
            row["text"] for row in rows if row["label"] not in _NOT_FACTS and not is_held_out(row["text"])
        ]
        chosen = random.sample(texts, min(most, len(texts)))
        yield from sure_lessons((Example(text, NEUTRAL) for text in chosen), 1.0, corpus)


def _calls(corpora: Corpora, random: Random) -> list[Lesson]:
    """Speech is full of words that mean trouble in a review, such as 没有 and 取消."""
    real = [
        Example(row["text"], NEGATIVE if row["label"].startswith("投诉") else NEUTRAL)
        for row in corpora.training_rows("calls")
    ]
    intents = {path.stem for path in TEXTS.glob("hotline/*.txt")} - {
        "complaint",
        "network_fault",
        "broadband",
    }
    composed = [
        Example(composed_call(intent, random), NEUTRAL) for intent in sorted(intents) for _ in range(15)
    ]
    composed += [Example(composed_call("complaint", random), NEGATIVE) for _ in range(50)]
    return sure_lessons(real, 2.0, "calls") + sure_lessons(composed, 1.0, WRITTEN)


def _written(random: Random) -> list[Lesson]:
    names = ("neutral", "encyclopedic", "questions")
    facts = [text for name in names for text in written(f"sentiment/{name}.txt")]
    examples = [Example(text, NEUTRAL) for text in facts]
    faces = [face for group in contrasts("sentiment/emoticons.tsv") for face in group]
    for label in (POSITIVE, NEGATIVE):
        for name in (label, f"chinese-{label}", f"english-{label}"):
            examples += [Example(text, label) for text in written(f"sentiment/{name}.txt")]
        faces += [Example(face, label) for face in written(f"sentiment/emoji-{label}.txt")]
    examples += written_contrasts("zh") + written_contrasts("en")
    framed = [*framed_examples("zh", examples), *framed_examples("en", examples)]
    return [
        *sure_lessons(examples, _WRITTEN_WEIGHT, WRITTEN),
        *sure_lessons(_with_faces(faces, examples, random), 1.0, WRITTEN),
        *sure_lessons(framed, 1.0, FRAMED),
    ]


def _with_faces(faces: list[Example], examples: list[Example], random: Random) -> Iterator[Example]:
    """A face makes an opinion of a bare fact, and an ambiguous one leaves any text as it was."""
    facts = [example for example in examples if example.label == NEUTRAL and len(example.text) < 40]
    for face, label in faces:
        yield from [Example(face * random.randint(1, 3), label) for _ in range(3)]
        for text, own in random.sample(examples if label == NEUTRAL else facts, 12):
            yield Example(text + " " + face * random.randint(1, 2), own if label == NEUTRAL else label)


def _as_spoken(lessons: Sequence[Lesson], random: Random) -> Iterator[Lesson]:
    """Some Chinese texts again as a recogniser gives them, or whatever lacks marks would seem a headline."""
    for lesson in random.sample(lessons, len(lessons) // 8):
        if language_of(lesson.text) == "zh" and _MARKS.search(lesson.text):
            yield lesson._replace(text=_MARKS.sub("", lesson.text))

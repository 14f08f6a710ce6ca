"""Lessons in sentiment towards a marked subject, which only the net learns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from tingfeng.models.text.subjects import Span, mark_subject
from tingfeng.trainer.data.written import SIGNS, Example, written
from tingfeng.trainer.starters.sentiment.labelled import CLASSES
from tingfeng.trainer.starters.sentiment.lessons import WRITTEN, Lesson, sure_lessons
from tingfeng.trainer.starters.sources import Corpora, Row, is_held_out

WITH_SUBJECTS = {"phone-brands": 2.0, "mams": 1.2, "company-news": 2.0, "topic-tweets": 0.25}
"""Each corpus's weight."""
_MARKED = re.compile(r"\{([-+0])([^{}]+)\}")


class Subject(NamedTuple):
    spans: tuple[Span, ...]
    label: str


def subject_lessons(corpora: Corpora) -> list[Lesson]:
    lessons = []
    for source, weight in (WITH_SUBJECTS | {WRITTEN: 2.5}).items():
        lessons += sure_lessons(subject_examples(corpora, source), weight, source)
    return lessons


def subject_examples(corpora: Corpora, source: str, *, held_out: bool = False) -> Iterator[Example]:
    """Half of them mark the other subjects too, since a user lists only some of those that a text names."""
    random = Random(0)
    for text, subjects in _written() if source == WRITTEN else _annotated(corpora.training_rows(source)):
        for subject in subjects:
            if is_held_out(text) == held_out and subject.spans and subject.label in CLASSES:
                others = {span for other in subjects for span in other.spans} - set(subject.spans)
                yield Example(
                    mark_subject(text, subject.spans, others if random.random() < 0.5 else ()), subject.label
                )


def _annotated(rows: list[Row]) -> Iterator[tuple[str, list[Subject]]]:
    """A text comes once with its targets, and once with the aspects that its opinions name."""
    targets, aspects = defaultdict[str, list[Subject]](list), defaultdict[str, list[Subject]](list)
    for row in rows:
        text = row["text"]
        spans = ((row["start"], row["end"]),) if "start" in row else _mentions(text, row["target"])
        targets[text].append(Subject(spans, row["label"]))
        aspects[text] += [
            Subject(_mentions(text, each["aspect"]), each["label"]) for each in row.get("opinions", ())
        ]
    yield from targets.items()
    for text, subjects in aspects.items():
        # An aspect that is better in one brand is worse in the other.
        if len({subject.spans for subject in set(subjects)}) == len(set(subjects)):
            yield text, sorted(set(subjects))


def _mentions(text: str, name: str) -> tuple[Span, ...]:
    return tuple(found.span() for found in re.finditer(re.escape(name), text, re.IGNORECASE)) if name else ()


def _written() -> Iterator[tuple[str, list[Subject]]]:
    """From lines such as: {-A} is slower than {+B}."""
    for line in written("subjects/zh.txt") + written("subjects/en.txt"):
        subjects = []
        for nth, found in enumerate(_MARKED.finditer(line)):
            start = found.start() - nth * len("{+}")
            subjects.append(Subject(((start, start + len(found[2])),), SIGNS[found[1]]))
        yield _MARKED.sub(r"\2", line), subjects

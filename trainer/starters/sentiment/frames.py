"""Sentences filled into model-written frames. A net needs thousands to learn what a negation does."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from tingfeng.models.results import NEUTRAL
from tingfeng.models.stages.pairs import language_of
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.data.written import SIGNS, Example, written

_FROM_EACH_LINE = 2000
_SLOT = re.compile(r"\{(\w+)\}")
_WHOLE_CLAUSES = {"praise": POSITIVE, "complaint": NEGATIVE, "fact": NEUTRAL}
_LONGEST_CLAUSE = {"zh": 16, "en": 60}


def framed_examples(language: str, clauses: Sequence[Example]) -> Iterator[Example]:
    """The short ones of `clauses` fill the slots that take a whole clause."""
    random = Random(language)
    lines = [
        (name, choices.split("|"))
        for name, choices in (line.split("\t") for line in written(f"frames/{language}.txt"))
    ]
    short = [
        each
        for each in clauses
        if language_of(each.text) == language and len(each.text) <= _LONGEST_CLAUSE[language]
    ]
    slots = dict(lines) | {
        slot: [text.rstrip(".!。！") for text, own in short if own == label and "{" not in text]
        for slot, label in _WHOLE_CLAUSES.items()
    }

    def filled(frame: str) -> str:
        return _SLOT.sub(lambda slot: filled(random.choice(slots[slot[1]])), frame)

    for sign, frames in lines:
        if sign in SIGNS:
            texts = dict.fromkeys(filled(random.choice(frames)) for _ in range(_FROM_EACH_LINE))
            yield from (Example(text, SIGNS[sign]) for text in texts)

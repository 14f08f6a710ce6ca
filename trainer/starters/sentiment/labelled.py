"""The rows whose sentiment is known: from people's labels in the corpora, or model-written."""

from functools import cache

from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.data.written import TEXTS, Example, contrasts
from tingfeng.trainer.starters.sources import Corpora, is_held_out

CLASSES = (NEGATIVE, NEUTRAL, POSITIVE)


@cache
def from_corpus(corpora: Corpora, corpus: str, *, held_out: bool = False) -> list[Example]:
    examples = (
        Example(row["text"], row.get("polarity") or row["label"]) for row in corpora.training_rows(corpus)
    )
    return [
        example for example in examples if example.label in CLASSES and is_held_out(example.text) == held_out
    ]


def written_contrasts(language: str, *, held_out: bool = False) -> list[Example]:
    """A group of near copies is held out whole."""
    paths = sorted(TEXTS.glob(f"sentiment/{language}-*.tsv"))
    groups = (group for path in paths for group in contrasts(f"sentiment/{path.name}"))
    return [example for group in groups if is_held_out(group[0].text) == held_out for example in group]

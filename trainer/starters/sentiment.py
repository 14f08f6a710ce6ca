"""`starter:sentiment`: Chinese and English reviews and posts, behind a gate trained on news and requests."""

from dataclasses import replace
from itertools import cycle, islice
from random import Random

from tingfeng.models.model import Model
from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.classifiers import NaiveBayes, Svm
from tingfeng.trainer.data.checks import fingerprint
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.recipes import default
from tingfeng.trainer.starters.sources import MODEL_WRITTEN, Corpora, Example, credits, written
from tingfeng.trainer.training import train
from tingfeng.trainer.weighting import hellinger

_OPINIONS = [
    *("hotel", "takeaway", "shopping", "weibo", "weibo-emotion", "weibo-subjectivity"),
    *("movie-polarity", "reddit", "amazon-books", "amazon-dvd", "amazon-electronics", "amazon-kitchen"),
]
_FACTS = {
    "headlines": 10_000,
    "wiki-objective": 500,
    "movie-subjectivity": 2000,
    "travel": 1000,
    "clinc": 3000,
    "weibo-emotion": 500,
    # Few of these, since many are opinions that merely show no emotion.
    "weibo-subjectivity": 1500,
}
"""How many rows each corpus gives at most."""
_NOT_FACTS = (POSITIVE, NEGATIVE, "surprise", "subjective", "thanks_bye", "thank_you", "oos")
_REPEATS = {"weibo": 2, "weibo-emotion": 2, "wiki-objective": 6}
"""Small corpora of a kind that matters would be drowned out by the reviews."""
_WRITTEN_REPEATS = 6
_FACTS_WITH_EACH_EMOJI = 6

# Chosen on a seventh of each training split, to serve every corpus and not mainly the largest. Rarer
# n-grams add little accuracy, and would push the model out of the processor's cache.
_RECIPE = replace(
    default("sentiment"),
    least=16,
    nbs=[NaiveBayes(1.0, exponent=hellinger)],
    svms=[Svm(hellinger, 0.35)],
    blends=[0.4],
)


def build(corpora: Corpora, progress: Progress) -> Model:
    random = Random(0)
    examples = corpora.without_test_texts(
        _opinions(corpora, random) + _facts(corpora, random) + _written(random)
    )
    return train(
        *zip(*examples, strict=True),
        task="sentiment",
        recipe=_RECIPE,
        lexicon=corpora.lexicon("ntusd-positive") + corpora.lexicon("ntusd-negative"),
        sources=[*credits([*_OPINIONS, "lexicons", *_FACTS]), MODEL_WRITTEN],
        progress=progress,
    )


def _opinions(corpora: Corpora, random: Random) -> list[Example]:
    """Each corpus's rarer polarity is topped up with repeats, or its topic words would take the other."""
    seen: set[str] = set()
    opinions = []
    for corpus in _OPINIONS:
        texts: dict[str, list[str]] = {POSITIVE: [], NEGATIVE: []}
        for row in corpora.training_rows(corpus):
            label, key = row.get("polarity", row["label"]), fingerprint(row["text"])
            if label in texts and key not in seen:
                seen.add(key)
                texts[label].append(row["text"])
        each = max(map(len, texts.values())) * _REPEATS.get(corpus, 1)
        for label, own in texts.items():
            opinions += [Example(text, label) for text in islice(cycle(random.sample(own, len(own))), each)]
    return opinions


def _facts(corpora: Corpora, random: Random) -> list[Example]:
    facts = []
    for corpus, most in _FACTS.items():
        texts = [row["text"] for row in corpora.training_rows(corpus) if row["label"] not in _NOT_FACTS]
        facts += random.sample(texts, min(most, len(texts))) * _REPEATS.get(corpus, 1)
    return [Example(text, NEUTRAL) for text in facts]


def _written(random: Random) -> list[Example]:
    facts = [
        text for name in ("neutral", "encyclopedic", "questions") for text in written(f"sentiment/{name}")
    ]
    examples = [Example(text, NEUTRAL) for text in facts] * _WRITTEN_REPEATS
    for label in (POSITIVE, NEGATIVE):
        for name in (label, f"chinese-{label}", f"english-{label}"):
            examples += [Example(text, label) for text in written(f"sentiment/{name}")] * _WRITTEN_REPEATS
        # An emoji makes an opinion of a bare fact.
        for emoji in written(f"sentiment/emoji-{label}"):
            beside = ["", "", *random.sample(facts, _FACTS_WITH_EACH_EMOJI)]
            examples += [Example(fact + emoji * random.randint(1, 3), label) for fact in beside]
    return examples

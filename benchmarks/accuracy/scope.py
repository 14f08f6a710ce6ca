"""Whether an intent model knows what it was not made for."""

from random import Random
from string import ascii_lowercase

import numpy as np

import tingfeng
from benchmarks.corpora import OUT_OF_SCOPE
from benchmarks.pages import table

REFUSED = 0.10
ROWS = 1000
_NO_INTENT = "other"
"""What starter:hotline calls a message that asks for nothing."""


def out_of_scope(corpora):
    model = corpora.model("clinc")
    inside, outside = corpora.split("clinc", "test").texts, _out_of_scope_texts(corpora)
    thresholds = {
        f"Refusing {REFUSED:.0%} of the rest": np.quantile(model.classify(inside).confidences, REFUSED),
        "The model's own": model.threshold,
    }
    rows = [
        [name, f"{threshold:.2f}", *(_uncertain(model, texts, threshold) for texts in (outside, inside))]
        for name, threshold in thresholds.items()
    ]
    return table(
        ["Threshold", "Value", "Out of scope marked `uncertain`", "In scope marked `uncertain`"], rows
    )


def confident_off_topic(corpora):
    def sample(corpus):
        return corpora.split(corpus, "test").sample(ROWS).texts

    random = Random(0)
    letters = [
        " ".join(_noise(random, ascii_lowercase, 8) for _ in range(random.randint(1, 6))) for _ in range(ROWS)
    ]
    characters = [_noise(random, [chr(code) for code in range(0x4E00, 0x9FA6)], 20) for _ in range(ROWS)]
    trials = [
        ("`clinc`", corpora.model("clinc"), "movie-polarity", letters),
        ("`starter:banking`", tingfeng.load("starter:banking"), "movie-polarity", letters),
        ("`travel`", corpora.model("travel"), "headlines", characters),
        ("`civic`", corpora.model("civic"), "takeaway", characters),
        ("`starter:hotline`", tingfeng.load("starter:hotline"), "headlines", characters),
    ]
    rows = [
        [name, f"`{other}`", _confident(model, sample(other)), _confident(model, gibberish)]
        for name, model, other, gibberish in trials
    ]
    return table(
        ["Model", "Off-topic text from", "Off-topic text given an intent", "Gibberish given an intent"], rows
    )


def _out_of_scope_texts(corpora):
    return [row["text"] for row in corpora.records("clinc", "test") if row["label"] == OUT_OF_SCOPE]


def _noise(random, alphabet, longest):
    return "".join(random.choices(alphabet, k=random.randint(3, longest)))


def _uncertain(model, texts, threshold):
    return model.classify(texts, threshold=threshold).statuses.count("uncertain") / len(texts)


def _confident(model, texts):
    return np.mean(
        [result.status == "labelled" and result.label != _NO_INTENT for result in model.classify(texts)]
    )

"""The starter models as shipped, against their targets."""

import unicodedata

import tingfeng
from benchmarks.corpora import Split
from benchmarks.pages import table

CHINESE_OPINIONS = ("hotel", "takeaway", "shopping", "weibo")


def against_targets(corpora):
    model = tingfeng.load("starter:sentiment")

    def accuracy(test):
        return test.figures(model).accuracy

    def neutral(test):
        return model.classify(test.texts).labels.count("neutral") / len(test.texts)

    checks = [
        *((corpus, "Right", accuracy, "≥ 85") for corpus in CHINESE_OPINIONS),
        ("movie-polarity", "Right", accuracy, "≥ 70"),
        *((corpus, "Called neutral", neutral, "≤ 5") for corpus in CHINESE_OPINIONS),
        *((corpus, "Called neutral", neutral, "≥ 85") for corpus in ("headlines", "wiki-objective")),
    ]
    rows = [[f"`{model.name}`", *_row(corpora, *check)] for check in checks]
    banking = tingfeng.load("starter:banking")
    rows.append(
        [
            f"`{banking.name}`",
            *_row(corpora, "banking", "Right", lambda test: test.figures(banking).accuracy, None),
        ]
    )
    return table(["Model", "Corpus", "Share", "Target", "As written", "Without punctuation"], rows)


def _row(corpora, corpus, name, measure, target):
    test = corpora.split(corpus, "test")
    spoken = Split(list(map(_without_punctuation, test.texts)), test.labels)
    return [f"`{corpus}`", name, target, measure(test), measure(spoken)]


def _without_punctuation(text):
    """As speech recognition gives it."""
    return "".join(character for character in text if unicodedata.category(character)[0] != "P")

"""The starter models as shipped."""

import unicodedata

import numpy as np

import tingfeng
from benchmarks.accuracy.default import best_accuracy
from benchmarks.corpora import SENTIMENTS, Split
from benchmarks.pages import table
from tingfeng.trainer.starters import WORK

CHINESE_OPINIONS = ("hotel", "takeaway", "shopping", "weibo")
TARGETS = {
    "weibo-emotion": 87,
    "comments": 78,
    "weibo-subjectivity": 65,
    "tweets": 70,
    "reddit": 73,
    "dynasent": 65,
    "takeaway": 89,
    "shopping": 92.5,
}
PEER_ROWS = 500


def three_answers(corpora):
    model, rows = tingfeng.load("starter:sentiment"), []
    for corpus, target in TARGETS.items():
        test = corpora.opinions(corpus)
        results, truth = model.classify(test.texts), np.array(test.labels)
        right, sure = truth == results.labels, results.confidences >= 0.9
        found = [
            right[truth == label].mean() if label in truth else None for label in ("negative", "neutral")
        ]
        fast, by_net = _accuracy(model, test, effort="fast"), results.stages.count("net") / len(truth)
        rows.append(
            [f"`{corpus}`", str(target), right.mean(), fast, *found, sure.mean(), right[sure].mean(), by_net]
        )
    header = ["Corpus", "Target", "Default", "`fast`", "Negatives found", "Neutrals found", "At 0.9 or more"]
    return table([*header, "Right of those", "By the net"], [*rows, _means(rows)])


def beside_peers(corpora):
    """It needs the extra `teach`, and the teachers that rebuilding the starter leaves in its work folder."""
    from tingfeng.trainer.starters.sentiment.teachers import Teachers

    model, teachers, rows = tingfeng.load("starter:sentiment"), Teachers(WORK, lambda *_: None), []
    for corpus in TARGETS:
        test = corpora.opinions(corpus).sample(PEER_ROWS)
        taught = np.mean(np.array(SENTIMENTS)[teachers.probabilities(test.texts).argmax(1)] == test.labels)
        rows.append([f"`{corpus}`", _accuracy(model, test), taught, best_accuracy("three", [], test)])
    return table(["Corpus", "`starter:sentiment`", "Its teacher", "SnowNLP or VADER"], [*rows, _means(rows)])


def other_text(corpora):
    model, banking = tingfeng.load("starter:sentiment"), tingfeng.load("starter:banking")

    def neutral(test):
        return model.classify(test.texts).labels.count("neutral") / len(test.texts)

    def sure_negatives(test):
        return np.mean(
            [(each.status, each.label) == ("labelled", "negative") for each in model.classify(test.texts)]
        )

    def test_of(corpus):
        return corpora.split(corpus, "test")

    enquiries = Split.of(row for row in test_of("calls").rows if row[1].startswith("咨询"))
    checks = [
        *(
            (f"`{name}`", "Right", test_of(name), lambda test: _accuracy(model, test))
            for name in ("hotel", "weibo", "movie-polarity")
        ),
        *(
            (f"`{name}`", "Called neutral", test_of(name), neutral)
            for name in ("hotel", "takeaway", "shopping", "headlines", "wiki-objective")
        ),
        ("Enquiries in `calls`", "`labelled` negative", enquiries, sure_negatives),
        (
            "`banking`",
            "Right, by `starter:banking`",
            test_of("banking"),
            lambda test: _accuracy(banking, test),
        ),
    ]
    rows = [
        [corpus, name, measure(test), measure(_as_spoken(test))] for corpus, name, test, measure in checks
    ]
    return table(["Corpus", "Share", "As written", "Without punctuation"], rows)


def _accuracy(model, test, **options):
    return np.mean(np.array(model.classify(test.texts, **options).labels) == test.labels)


def _means(rows):
    columns = list(zip(*rows, strict=True))[1:]
    return [
        "**Mean**",
        *(np.mean(column) if all(isinstance(cell, float) for cell in column) else None for column in columns),
    ]


def _as_spoken(test):
    """Without punctuation, as speech recognition gives it."""
    texts = ["".join(mark for mark in text if unicodedata.category(mark)[0] != "P") for text in test.texts]
    return Split(texts, test.labels)

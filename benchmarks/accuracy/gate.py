"""The subjectivity gate: the paper's and the default's, each part alone, and by the length of a message."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

import tingfeng
from benchmarks.accuracy.starters import CHINESE_OPINIONS
from benchmarks.pages import table
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units

LENGTHS = {"up to 10": (0, 10), "11 to 30": (11, 30), "31 to 100": (31, 100), "over 100": (101, np.inf)}


def parts(corpora):
    rows = []
    for corpus in ("movie-subjectivity", "weibo-subjectivity"):
        test = corpora.split(corpus, "test")
        opinions = np.array(test.labels) == "subjective"
        default = corpora.model(corpus)
        for name, model in [("`hmm`", corpora.model(corpus, "hmm")), ("`default`", default)]:
            stopped = _stopped(model, test.texts)
            accuracy = (
                test.relabelled({"subjective": "subjective", "objective": "neutral"}.get)
                .figures(model)
                .accuracy
            )
            shares = [1 - stopped[opinions].mean(), stopped[~opinions].mean(), accuracy]
            rows.append([f"`{corpus}`", name, gate_auc(model, model.gate, test), *shares])
        alone = {
            "its HMM alone": replace(default.gate, terms=None, hmm_weight=1.0),
            "its terms alone": replace(default.gate, hmm_weight=0.0),
        }
        rows += [
            [f"`{corpus}`", name, gate_auc(default, gate, test), None, None, None]
            for name, gate in alone.items()
        ]
    return table(["Corpus", "Gate", "AUC", "Opinions passed", "Objective stopped", "Model's accuracy"], rows)


def gate_auc(model, gate, test):
    found = scan(split_units(test.texts, model.alphabet), model.vocabulary)
    # With no threshold to stop at, every sentence is scored.
    scores = replace(gate, threshold=np.inf).subjectivity(found, np.arange(len(test.texts)), model.vocabulary)
    return roc_auc_score(np.array(test.labels) == "subjective", np.maximum(scores, -1e6))


def by_length(corpora):
    corpus = "weibo-subjectivity"
    models = [corpora.model(corpus, "hmm"), corpora.model(corpus), tingfeng.load("starter:sentiment")]
    opinions = [text for corpus in CHINESE_OPINIONS for text in corpora.split(corpus, "test").texts]
    facts = corpora.split("wiki-objective", "test").texts
    groups = {
        f"Opinions of {name} characters": [text for text in opinions if least <= len(text) <= most]
        for name, (least, most) in LENGTHS.items()
    }
    for size in (1, 3, 10):
        joined = ["".join(facts[start : start + size]) for start in range(0, len(facts) - size + 1, size)]
        groups[f"Facts, {size} to a message"] = joined
    rows = [
        [name, f"{len(texts):,}", *(1 - _stopped(model, texts).mean() for model in models)]
        for name, texts in groups.items()
    ]
    return table(["Passed by the gate", "Messages", "`hmm`", "`default`", "`starter:sentiment`"], rows)


def _stopped(model, texts):
    return np.array([stage == "hmm" for stage in model.classify(texts).stages])

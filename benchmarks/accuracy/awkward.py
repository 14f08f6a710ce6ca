"""The default recipe on data that is scarce, lopsided, of very many or few classes, or long."""

from collections import Counter

import tingfeng
from benchmarks.corpora import Split, task_of
from benchmarks.pages import table


def awkward_data(corpora):
    cases = [
        ("Five a class", "banking", _five_a_class),
        ("Five a class", "travel", _five_a_class),
        ("1:50, tested at 1:2", "takeaway", _lopsided),
        ("150 classes, five each", "clinc", _five_a_class),
        ("Two classes: the rarest or not", "travel", _rarest_or_not),
        ("Long calls, 34 intents", "calls", lambda training, test: (training, test)),
    ]
    rows = []
    for name, corpus, change in cases:
        training, test = change(corpora.split(corpus, "train"), corpora.split(corpus, "test"))
        default, nb = (
            test.figures(tingfeng.train(*training, task=task_of(corpus), recipe=recipe))
            for recipe in ("default", "nb")
        )
        figures = [default.accuracy, default.macro_f1, nb.macro_f1, default.coverage, default.precision]
        rows.append([name, f"`{corpus}`", f"{len(training.texts):,}", *figures])
    return table(
        ["Case", "Corpus", "Rows", "Accuracy", "Macro F1", "`nb`'s macro F1", "Coverage", "Precision"], rows
    )


def _first_rows(split, most):
    """In a seeded order, the first `most[label]` rows of each label."""
    seen, kept = Counter(), []
    for text, label in split.sample(len(split.texts)).rows:
        seen[label] += 1
        if seen[label] <= most[label]:
            kept.append((text, label))
    return Split.of(kept)


def _five_a_class(training, test):
    return _first_rows(training, dict.fromkeys(training.labels, 5)), test


def _lopsided(training, test):
    (common, size), (rare, _) = Counter(training.labels).most_common()
    return _first_rows(training, {common: size, rare: size // 50}), test


def _rarest_or_not(training, test):
    rarest, _ = Counter(training.labels).most_common()[-1]
    return (
        split.relabelled(lambda label: label if label == rarest else "other") for split in (training, test)
    )

"""What `train --with` gains from a few rows of a domain that its base never saw."""

import numpy as np

import tingfeng
from benchmarks.corpora import Split
from benchmarks.pages import table

ROWS = 300
SEEDS = 5
CORRECTED = ("weibo-emotion", "takeaway", "tweets")
_HOTELS = "酒店"


def new_domains(corpora):
    products = [row for row in corpora.records("shopping", "train") if row["domain"] != _HOTELS]
    base = tingfeng.train(*Split.of((row["text"], row["label"]) for row in products), task="sentiment")
    rows = []
    for corpus in ("hotel", "takeaway", "weibo"):
        training, test = corpora.split(corpus, "train"), corpora.split(corpus, "test")
        samples = [training.sample(ROWS, seed) for seed in range(SEEDS)]
        alone, adapted = (
            np.mean(
                [
                    test.figures(tingfeng.train(*sample, task="sentiment", base=start)).accuracy
                    for sample in samples
                ]
            )
            for start in (None, base)
        )
        rows.append([f"`{corpus}`", test.figures(base).accuracy, alone, adapted])
    return table(["New domain", "The base", f"{ROWS} rows alone", f"{ROWS} rows `--with` the base"], rows)


def five_corrections(corpora):
    """Five rows that the starter gets wrong, of each corpus in turn, and what else then changes."""
    base, rows = tingfeng.load("starter:sentiment"), []
    others = {name: corpora.split(name, "test").sample(1000).texts for name in ("headlines", *CORRECTED)}
    before = {name: _answers(base, texts) for name, texts in others.items()}
    for corpus in CORRECTED:
        pool = corpora.opinions(corpus).sample(2000, seed=1)
        wrong = [
            row
            for row, label in zip(pool.rows, base.classify(pool.texts).labels, strict=True)
            if label != row[1]
        ]
        five = Split.of([row for row in wrong if row[0] not in others[corpus]][:5])
        model = tingfeng.train(*five, task="sentiment", base=base)
        learnt = sum(
            answer == f"labelled {label}"
            for answer, label in zip(_answers(model, five.texts), five.labels, strict=True)
        )
        rows.append(
            [
                f"`{corpus}`",
                learnt,
                *(np.mean(_answers(model, texts) != before[name]) for name, texts in others.items()),
            ]
        )
    return table(["Five rows of", "Learnt", *(f"Moved in `{name}`" for name in others)], rows)


def _answers(model, texts):
    return np.array([f"{result.status} {result.label}" for result in model.classify(texts)])

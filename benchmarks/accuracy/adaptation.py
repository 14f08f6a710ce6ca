"""What `train --with` gains from a few rows of a domain that its base never saw."""

import numpy as np

import tingfeng
from benchmarks.corpora import Split
from benchmarks.pages import table

ROWS = 300
SEEDS = 5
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

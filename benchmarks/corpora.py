"""The public corpora, and the models that several tables share."""

import json
from functools import cache
from random import Random
from typing import NamedTuple

import tingfeng
from tingfeng.trainer.evaluation.figures import Evaluation

INTENT_CORPORA = ("civic", "travel", "banking", "clinc", "headlines", "calls")
OUT_OF_SCOPE = "oos"
SENTIMENTS = ("negative", "neutral", "positive")


class Split(NamedTuple):
    texts: list[str]
    labels: list[str]

    @classmethod
    def of(cls, rows):
        return cls(*map(list, zip(*rows, strict=True)))

    @property
    def rows(self):
        return list(zip(self.texts, self.labels, strict=True))

    def sample(self, size, seed=0):
        return Split.of(Random(seed).sample(self.rows, min(size, len(self.texts))))

    def relabelled(self, label_of):
        return Split(self.texts, list(map(label_of, self.labels)))

    def figures(self, model):
        return Evaluation(model, *self).figures


def task_of(corpus):
    return "intent" if corpus in INTENT_CORPORA else "sentiment"


class Corpora:
    def __init__(self, folder):
        self.folder = folder
        self.model = cache(self._train)

    def records(self, corpus, part):
        path = self.folder / corpus / f"{part}.jsonl"
        if not path.is_file():
            raise SystemExit(f"{path} is missing. docs/accuracy.md lists the corpora.")
        return list(map(json.loads, path.read_bytes().splitlines()))

    def split(self, corpus, part):
        """Without the out-of-scope rows, which no model is trained on."""
        records = self.records(corpus, part)
        return Split.of((row["text"], row["label"]) for row in records if row["label"] != OUT_OF_SCOPE)

    def opinions(self, corpus):
        """The test rows that are positive, negative or neutral."""
        rows = ((row["text"], row.get("polarity", row["label"])) for row in self.records(corpus, "test"))
        return Split.of(row for row in rows if row[1] in SENTIMENTS)

    def thesaurus(self):
        return (self.folder / "lexicons" / "cilin.txt").read_text(encoding="utf-8").splitlines()

    def _train(self, corpus, recipe="default", **options):
        thesaurus = self.thesaurus() if recipe == "cilin" else None
        training = self.split(corpus, "train")
        return tingfeng.train(*training, task=task_of(corpus), recipe=recipe, thesaurus=thesaurus, **options)

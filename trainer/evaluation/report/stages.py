"""What each stage of a model says about every message, also those that it would never be asked about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Weights
from tingfeng.models.batching import chunks
from tingfeng.models.model import Model
from tingfeng.models.results import StageName
from tingfeng.models.stages.order import Answers, ScoringStage, ask_all, joined


class Opinions(NamedTuple):
    answers: dict[StageName, Answers]
    leads: Weights
    """(messages, classes): each one's score less the best other's, by the last classifier."""

    @property
    def subjectivity(self) -> Floats:
        """Of a model with a gate."""
        return self.answers["hmm"].decisions.subjectivity


def ask_every_stage(model: Model, texts: Sequence[str]) -> Opinions:
    answers, leads = [], []
    for scanned in map(model.scanned, chunks(list(texts))):
        answers.append(ask_all(model.stages(), scanned))
        rows, last = np.arange(len(scanned.texts)), model.stages()[-1]
        scores = (
            last.scores(scanned, rows)
            if isinstance(last, ScoringStage)
            else model.cascade.final_scores(scanned.counts, rows)
        )
        leads.append(_leads(scores.clip(min=-1e6)))
    return Opinions(joined(answers), np.concatenate(leads))


def _leads(scores: Floats) -> Weights:
    ranked = np.sort(scores, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    return np.asarray(scores - np.where(scores == best, second, best), np.float32)

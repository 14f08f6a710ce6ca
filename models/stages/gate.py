"""The subjectivity gate, which stops messages that hold no opinion."""

from dataclasses import dataclass
from math import inf, nextafter
from typing import ClassVar, NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.results import HMM, StageName
from tingfeng.models.scanner.scan import Scan, scan
from tingfeng.models.scanner.units import Units, split_sentences
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.hmm import Hmm
from tingfeng.models.stages.scorer import Scorer
from tingfeng.models.stages.stage import Decisions, Scanned

OBJECTIVE, SUBJECTIVE = 0, 1


class Sentences(NamedTuple):
    scan: Scan
    """With a row for each sentence."""
    owners: Rows
    """Which of the rows asked about each sentence belongs to."""
    term_scores: Floats
    hmm_scores: Floats


@dataclass(frozen=True, eq=False)
class Gate:
    """A message is as subjective as its most subjective sentence, and passes at `threshold`.

    A sentence scores `hmm_weight` times the HMM's score, plus the score of its terms. A message whose
    terms, taken whole, beat the threshold by `margin` passes without its sentences being decoded.
    """

    hmm: Hmm
    hmm_weight: float
    terms: Scorer | None
    """Scores OBJECTIVE and SUBJECTIVE. The paper's gate has none."""
    margin: float
    threshold: float
    threshold_alone: float
    """The threshold when it is lent to classifiers that cannot say `neutral` themselves."""

    def subjectivity(self, found: Scan, rows: Rows, vocabulary: Vocabulary) -> Floats:
        scores = self.whole_scores(found, rows)
        doubtful = (scores < self.threshold).nonzero()[0]
        if len(doubtful):
            sentences = self.sentences(found.units, rows[doubtful], vocabulary)
            raise_to_highest(scores, doubtful[sentences.owners], self.sentence_scores(sentences))
        return scores

    def whole_scores(self, found: Scan, rows: Rows) -> Floats:
        if self.terms is None:
            return np.full(len(rows), -np.inf)
        return _lead(self.terms.score(found.counts, rows), self.margin)

    def sentences(self, units: Units, rows: Rows, vocabulary: Vocabulary) -> Sentences:
        sentence_units, owners = split_sentences(units, rows)
        found = scan(sentence_units, vocabulary)
        term_scores = np.zeros(len(owners))
        if self.terms is not None:
            term_scores = _lead(self.terms.score(found.counts, np.arange(len(owners))), 0.0)
        return Sentences(found, owners, term_scores, self.hmm.score(found))

    def sentence_scores(self, sentences: Sentences) -> Floats:
        return sentences.term_scores + self.hmm_weight * sentences.hmm_scores


@dataclass(frozen=True, eq=False)
class GateStage:
    """Its only answer is `neutral`, and it is as sure of that as a message is objective."""

    name: ClassVar[StageName] = "hmm"
    gate: Gate
    neutral: int
    """The number of that label."""

    @property
    def threshold(self) -> float:
        return nextafter(-self.gate.threshold, inf)

    def answer(self, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
        recognised = scanned.found.matches.recognised[rows]
        known, sureness = rows[recognised], np.full(len(rows), -inf)
        scores = self.gate.subjectivity(scanned.found, known, scanned.vocabulary)
        self.record(decisions, known, scores)
        sureness[recognised] = -scores
        return sureness

    def record(self, decisions: Decisions, rows: Rows, subjectivity: Floats) -> None:
        _record(decisions, rows, subjectivity, self.gate.threshold, self.neutral)

    def add_leads(self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions) -> None:
        """How much each match's term speaks for the message's being objective."""
        if self.gate.terms is not None:
            _, matches, counts = scanned.found
            rivals = np.repeat(np.array([[OBJECTIVE], [SUBJECTIVE]], np.int32), len(counts.sizes), axis=1)
            self.gate.terms.add_leads(match_leads, matches, counts, rows, rivals, np.ones(len(rows)))


@kernel
def _record(decisions: Decisions, rows: Rows, scores: Floats, threshold: float, neutral: int) -> None:
    for index, row in enumerate(rows):
        decisions.subjectivity[row] = scores[index] - threshold
        if scores[index] < threshold:
            decisions.stages[row], decisions.labels[0, row] = HMM, neutral
            decisions.scores[0, row] = threshold - scores[index]


@kernel
def _lead(scores: Floats, margin: float) -> Floats:
    leads = np.empty(len(scores))
    for row in range(len(scores)):
        leads[row] = scores[row, SUBJECTIVE] - scores[row, OBJECTIVE] - margin
    return leads


@kernel
def raise_to_highest(highest: Floats, places: Rows, scores: Floats) -> None:
    for index, place in enumerate(places):
        highest[place] = max(highest[place], scores[index])

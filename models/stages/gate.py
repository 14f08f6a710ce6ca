"""The subjectivity gate, which stops messages that hold no opinion."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.scan import Scan, scan, share_out
from tingfeng.models.scanner.units import Units, split_sentences
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.hmm import Hmm
from tingfeng.models.stages.scorer import Scorer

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

    def add_match_leads(self, match_leads: Floats, found: Scan, stopped: Rows) -> None:
        """In messages that were stopped, add how much each match's term speaks for their being objective."""
        if self.terms is None or len(stopped) == 0:
            return
        counts, leads = found.counts, np.zeros(len(found.counts.values))
        rivals = np.repeat(np.array([[OBJECTIVE], [SUBJECTIVE]], np.int32), len(counts.sizes), axis=1)
        self.terms.add_leads(leads, counts, stopped, rivals, np.ones(len(stopped)))
        share_out(
            match_leads,
            leads,
            counts,
            stopped,
            found.matches.offsets,
            found.matches.terms,
            len(self.terms.weights),
        )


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

"""The NB→SVM cascade (Xia and Zong, 2011): NB settles what it is sure of, and the SVM decides the rest."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.results import NB, SVM
from tingfeng.models.scanner.scan import Counts, Scan, count, share_out
from tingfeng.models.stages.pairs import Pairs
from tingfeng.models.stages.scorer import Scorer
from tingfeng.models.stages.stage import Decisions, distances, record_scores


@dataclass(frozen=True, eq=False)
class Cascade:
    """A recipe may leave out either classifier."""

    nb: Scorer | None
    svm: Scorer | None
    threshold: float
    """NB decides when its `distance` reaches this."""
    blend: float
    """The SVM's scores gain this much of NB's, centred and divided by the root of the message's size."""
    feature_of_term: Ints | None = None
    """Merges synonyms; -1 drops a term. Without it, each term is its own feature."""
    pairs: Pairs | None = None
    """Further features, which only the SVM sees."""

    def features(self, found: Scan) -> Counts:
        if self.feature_of_term is None:
            return found.counts
        features = self._match_features(found)
        return count(found.matches.offsets, features, found.units.bounds, len(self.feature_of_term))

    def widened_to(self, terms: int) -> "Cascade":
        """For a vocabulary that has grown by terms which this cascade ignores."""
        if self.feature_of_term is None:
            return self
        more = terms - len(self.feature_of_term)
        return replace(self, feature_of_term=np.pad(self.feature_of_term, (0, more), constant_values=-1))

    def ask_nb(self, counts: Counts, rows: Rows, decisions: Decisions) -> Rows:
        """Record NB's decisions, and return the rows that it passes on."""
        if self.nb is None:
            return rows
        record_scores(decisions, rows, self.nb.score(counts, rows), NB)
        return rows[:0] if self.svm is None else rows[distances(decisions, rows) < self.threshold]

    def ask_svm(self, counts: Counts, rows: Rows, decisions: Decisions) -> None:
        if self.svm is not None:
            record_scores(decisions, rows, self.final_scores(counts, rows), SVM)

    def final_scores(self, counts: Counts, rows: Rows) -> Floats:
        """The last classifier's scores. `counts` must include the pairs, if there are any."""
        last = self.svm or self.nb
        assert last is not None
        scores = last.score(counts, rows)
        if self.nb is not None and self.svm is not None and self.blend:
            _add_blend(scores, self.nb.score(counts, rows), counts.sizes, rows, self.blend)
        return scores

    def match_leads(self, found: Scan, counts: Counts, decisions: Decisions) -> Floats:
        """Each match's part in the lead of its message's label over the runner-up."""
        leads, width = np.zeros(len(counts.values)), 0
        if self.svm is not None:
            rows = (decisions.stages == SVM).nonzero()[0]
            self.svm.add_leads(leads, counts, rows, decisions.labels, np.ones(len(rows)))
            width = len(self.svm.weights) if self.pairs is None else self.pairs.first_feature
        if self.nb is not None:
            rows = (decisions.stages >= NB).nonzero()[0]
            shares = np.where(decisions.stages[rows] == NB, 1.0, self.blend / np.sqrt(counts.sizes[rows]))
            self.nb.add_leads(leads, counts, rows, decisions.labels, shares)
            width = len(self.nb.weights)
        features, rows = self._match_features(found), (decisions.stages >= NB).nonzero()[0]
        match_leads = np.zeros(len(features))
        share_out(match_leads, leads, counts, rows, found.matches.offsets, features, width)
        return match_leads

    def _match_features(self, found: Scan) -> Ints:
        terms = found.matches.terms
        return terms if self.feature_of_term is None else self.feature_of_term[terms]


@kernel
def _add_blend(scores: Floats, nb_scores: Floats, sizes: Ints, rows: Rows, blend: float) -> None:
    classes = scores.shape[1]
    for index, row in enumerate(rows):
        mean, share = 0.0, blend / sqrt(max(sizes[row], 1))
        for label in range(classes):
            mean += nb_scores[index, label] / classes
        for label in range(classes):
            scores[index, label] += share * (nb_scores[index, label] - mean)

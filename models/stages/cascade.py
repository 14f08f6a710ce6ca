"""The NB→SVM cascade (Xia and Zong, 2011): NB settles what it is sure of, and the SVM decides the rest."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import ClassVar

import numpy as np

from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.results import NB, SVM, StageName
from tingfeng.models.scanner.scan import Counts, Scan, count
from tingfeng.models.stages.pairs import Pairs
from tingfeng.models.stages.scorer import Scorer
from tingfeng.models.stages.stage import Decisions, Scanned, leads, record_scores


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

    def final_scores(self, counts: Counts, rows: Rows) -> Floats:
        """The last classifier's scores. `counts` must include the pairs, if there are any."""
        last = self.svm or self.nb
        assert last is not None
        scores = last.score(counts, rows)
        if self.nb is not None and self.svm is not None and self.blend:
            _add_blend(scores, self.nb.score(counts, rows), counts.sizes, rows, self.blend)
        return scores

    def add_final_leads(
        self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions, share: float
    ) -> None:
        """Add this share of each match's part in the lead by `final_scores`."""
        assert self.svm is not None
        shares = np.full(len(rows), share)
        self.add_leads(self.svm, match_leads, scanned, rows, decisions, shares)
        if self.nb is not None and self.blend:
            shares *= self.blend / np.sqrt(scanned.counts.sizes[rows])
            self.add_leads(self.nb, match_leads, scanned, rows, decisions, shares)

    def add_leads(
        self,
        scorer: Scorer,
        match_leads: Floats,
        scanned: Scanned,
        rows: Rows,
        decisions: Decisions,
        shares: Floats,
    ) -> None:
        features = self._match_features(scanned.found)
        if self.pairs is not None:
            # From there on, a feature is a pair and not the gate's term of that number.
            features = np.where(features < self.pairs.first_feature, features, np.int32(-1))
        matches = scanned.found.matches._replace(terms=features)
        scorer.add_leads(match_leads, matches, scanned.counts, rows, decisions.labels, shares)

    def _match_features(self, found: Scan) -> Ints:
        terms = found.matches.terms
        return terms if self.feature_of_term is None else self.feature_of_term[terms]


@dataclass(frozen=True, eq=False)
class NbStage:
    name: ClassVar[StageName] = "nb"
    cascade: Cascade
    nb: Scorer
    short: int
    """It is never sure of a message of at most this many units."""

    @property
    def threshold(self) -> float:
        return self.cascade.threshold

    def answer(self, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
        record_scores(decisions, rows, self.nb.score(scanned.counts, rows), NB)
        return _unless_short(_distances(decisions, rows), scanned.counts.sizes, rows, self.short)

    def add_leads(self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions) -> None:
        self.cascade.add_leads(self.nb, match_leads, scanned, rows, decisions, np.ones(len(rows)))


@dataclass(frozen=True, eq=False)
class SvmStage:
    name: ClassVar[StageName] = "svm"
    cascade: Cascade
    threshold: float
    short: int

    def scores(self, scanned: Scanned, rows: Rows) -> Floats:
        return scanned.corrected(self.cascade.final_scores(scanned.counts, rows), rows)

    def answer(self, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
        pairs = self.cascade.pairs
        if pairs is not None and not scanned.parsed:
            scanned.counts = pairs.added_to(scanned.counts, scanned.texts, rows, scanned.alphabet)
            scanned.stopwatch.lap("parse")
        record_scores(decisions, rows, self.scores(scanned, rows), SVM)
        return _unless_short(leads(decisions, rows), scanned.counts.sizes, rows, self.short)

    def add_leads(self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions) -> None:
        self.cascade.add_final_leads(match_leads, scanned, rows, decisions, 1.0)


@inline
def distance(first: float, second: float) -> float:
    """Xia and Zong's dist between the two highest log joint probabilities."""
    return abs(first - second) / max(abs(first + second), 1e-12)


@kernel
def _distances(decisions: Decisions, rows: Rows) -> Floats:
    found = np.empty(len(rows))
    for index, row in enumerate(rows):
        found[index] = distance(decisions.scores[0, row], decisions.scores[1, row])
    return found


@kernel
def _unless_short(sureness: Floats, sizes: Ints, rows: Rows, short: int) -> Floats:
    for index, row in enumerate(rows):
        if sizes[row] <= short:
            sureness[index] = -np.inf
    return sureness


@kernel
def _add_blend(scores: Floats, nb_scores: Floats, sizes: Ints, rows: Rows, blend: float) -> None:
    classes = scores.shape[1]
    for index, row in enumerate(rows):
        mean, share = 0.0, blend / sqrt(max(sizes[row], 1))
        for label in range(classes):
            mean += nb_scores[index, label] / classes
        for label in range(classes):
            scores[index, label] += share * (nb_scores[index, label] - mean)

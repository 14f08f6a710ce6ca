"""From the proposed terms to the features of one fit, using only its own training rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from tingfeng.models.arrays import Ints, Rows
from tingfeng.models.cascade import Cascade
from tingfeng.models.pairs import Pairs
from tingfeng.models.scorer import Scorer
from tingfeng.models.vocabulary import Vocabulary, vocabulary_from_keys
from tingfeng.trainer.corpus import Corpus
from tingfeng.trainer.selection import Selection
from tingfeng.trainer.tally import Tally, as_matrix

MOST_WEIGHTS = 20_000_000
"""Features times classes. Past this, the rarest terms are left out."""


@dataclass(frozen=True, eq=False)
class Features:
    vocabulary: Vocabulary
    feature_of_term: Ints | None
    pairs: Pairs | None
    tally: Tally
    svm_tally: Tally
    """The same with the dependency pairs, if there are any."""

    def cascade(self, nb: Scorer | None, svm: Scorer | None, blend: float) -> Cascade:
        return Cascade(nb, svm, 0.0, blend, self.feature_of_term, self.pairs)


def choose_features(
    corpus: Corpus, rows: Rows, labels: Rows, classes: int, selection: Selection | None
) -> Features:
    """`labels` are those of the given rows."""
    matrix = corpus.matrix[rows]
    occurrences = matrix.sum(0)
    terms = ((corpus.least > 0) & (occurrences >= corpus.least)).nonzero()[0]
    if len(terms) == 0:
        terms = corpus.least.nonzero()[0]
    # Frequent terms first: their weights then share cache lines in serving.
    terms = terms[np.argsort(-occurrences[terms], kind="stable")][: MOST_WEIGHTS // classes]
    words = [corpus.words[term] for term in terms.tolist()] if corpus.words else ()
    tally = Tally(matrix[:, terms], corpus.sizes[rows], labels, classes, words)
    feature_of_term = None
    if selection is not None:
        features = selection(tally)
        tally, terms, features = selected(tally, features), terms[features >= 0], features[features >= 0]
        if not np.array_equal(features, np.arange(len(terms))):
            feature_of_term = features.astype(np.int32)
    vocabulary = corpus.terms.vocabulary(terms)
    if corpus.parse is None:
        return Features(vocabulary, feature_of_term, None, tally, tally)

    pair_rows, pair_keys = corpus.parse.of(rows)
    distinct, occurrences = np.unique(pair_keys, return_counts=True)
    kept = distinct[occurrences >= corpus.least.max()]
    pairs = Pairs(corpus.parse.pipelines, vocabulary_from_keys(kept, kept[:0], 1), tally.matrix.shape[1])
    expanded = as_matrix(pairs.joined(tally.counts, pair_rows, pair_keys), pairs.first_feature + len(kept))
    return Features(vocabulary, feature_of_term, pairs, tally, replace(tally, matrix=expanded))


def selected(tally: Tally, features: Rows) -> Tally:
    """The tally of the kept features. A merged feature is spelled like its most frequent term."""
    terms = (features >= 0).nonzero()[0]
    shape = (len(features), features.max() + 1)
    merging = csr_array((np.ones(len(terms), np.float32), (terms, features[terms])), shape)
    first_terms = terms[np.unique(features[terms], return_index=True)[1]]
    words = [tally.words[term] for term in first_terms.tolist()] if tally.words else ()
    return replace(tally, matrix=tally.matrix @ merging, words=words)

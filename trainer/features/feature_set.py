"""From the proposed terms to the features of one fit, using only its own training rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from tingfeng.models.arrays import Ints, Rows
from tingfeng.models.scanner.vocabulary import Vocabulary, vocabulary_from_keys
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.pairs import Pairs
from tingfeng.models.stages.scorer import Scorer
from tingfeng.trainer.features.class_counts import ClassCounts, as_matrix
from tingfeng.trainer.features.corpus import Corpus
from tingfeng.trainer.selection import Selection

MOST_WEIGHTS = 20_000_000
"""Features times classes. Past this, the rarest terms are left out."""


@dataclass(frozen=True, eq=False)
class Features:
    vocabulary: Vocabulary
    feature_of_term: Ints | None
    pairs: Pairs | None
    class_counts: ClassCounts
    svm_class_counts: ClassCounts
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
    class_counts = ClassCounts(matrix[:, terms], corpus.sizes[rows], labels, classes, words)
    feature_of_term = None
    if selection is not None:
        features = selection(class_counts)
        class_counts, terms, features = (
            selected(class_counts, features),
            terms[features >= 0],
            features[features >= 0],
        )
        if not np.array_equal(features, np.arange(len(terms))):
            feature_of_term = features.astype(np.int32)
    vocabulary = corpus.terms.vocabulary(terms)
    if corpus.parse is None:
        return Features(vocabulary, feature_of_term, None, class_counts, class_counts)

    pair_rows, pair_keys = corpus.parse.of(rows)
    distinct, occurrences = np.unique(pair_keys, return_counts=True)
    kept = distinct[occurrences >= corpus.least.max()]
    pairs = Pairs(
        corpus.parse.pipelines, vocabulary_from_keys(kept, kept[:0], 1), class_counts.matrix.shape[1]
    )
    expanded = as_matrix(
        pairs.joined(class_counts.counts, pair_rows, pair_keys), pairs.first_feature + len(kept)
    )
    return Features(vocabulary, feature_of_term, pairs, class_counts, replace(class_counts, matrix=expanded))


def selected(class_counts: ClassCounts, features: Rows) -> ClassCounts:
    """The class_counts of the kept features. A merged feature is spelled like its most frequent term."""
    terms = (features >= 0).nonzero()[0]
    shape = (len(features), features.max() + 1)
    merging = csr_array((np.ones(len(terms), np.float32), (terms, features[terms])), shape)
    first_terms = terms[np.unique(features[terms], return_index=True)[1]]
    words = [class_counts.words[term] for term in first_terms.tolist()] if class_counts.words else ()
    return replace(class_counts, matrix=class_counts.matrix @ merging, words=words)

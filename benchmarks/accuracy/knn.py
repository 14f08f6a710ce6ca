"""K nearest neighbours, which the Cilin paper judges its features by. Tingfeng does not serve it."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.features.class_counts import as_matrix
from tingfeng.trainer.features.corpus import build_corpus
from tingfeng.trainer.features.feature_set import choose_features
from tingfeng.trainer.features.words import Segmenter
from tingfeng.trainer.weighting import idf

NEIGHBOURS = 15


def knn_accuracies(training, test, selections):
    """For each selection: the number of features, and the accuracy by cosine on TF-IDF."""
    alphabet, rows = build_alphabet(), np.arange(len(training.texts))
    corpus = build_corpus(training.texts, alphabet, Segmenter(alphabet), longest=0, least=1)
    names, labels = np.unique(training.labels, return_inverse=True)
    for selection in selections:
        features = choose_features(corpus, rows, labels, len(names), selection)
        weights = idf(features.class_counts)
        found = scan(split_units(test.texts, alphabet), features.vocabulary)
        unseen = as_matrix(features.cascade(None, None, 0.0).features(found), len(weights))
        knn = KNeighborsClassifier(NEIGHBOURS, weights="distance", metric="cosine")
        knn.fit((features.class_counts.matrix * weights).tocsr(), training.labels)
        yield len(weights), knn.score((unseen * weights).tocsr(), test.labels)

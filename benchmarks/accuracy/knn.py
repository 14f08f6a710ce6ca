"""K nearest neighbours, which the Cilin paper judges its features by. Tingfeng does not serve it."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from tingfeng.models.scan import scan
from tingfeng.models.units import split_units
from tingfeng.trainer.corpus import build_corpus
from tingfeng.trainer.features import choose_features
from tingfeng.trainer.folding import build_alphabet
from tingfeng.trainer.tally import as_matrix
from tingfeng.trainer.weighting import idf
from tingfeng.trainer.words import Segmenter

NEIGHBOURS = 15


def knn_accuracies(training, test, selections):
    """For each selection: the number of features, and the accuracy by cosine on TF-IDF."""
    alphabet, rows = build_alphabet(), np.arange(len(training.texts))
    corpus = build_corpus(training.texts, alphabet, Segmenter(alphabet), longest=0, least=1)
    names, labels = np.unique(training.labels, return_inverse=True)
    for selection in selections:
        features = choose_features(corpus, rows, labels, len(names), selection)
        weights = idf(features.tally)
        found = scan(split_units(test.texts, alphabet), features.vocabulary)
        unseen = as_matrix(features.cascade(None, None, 0.0).features(found), len(weights))
        knn = KNeighborsClassifier(NEIGHBOURS, weights="distance", metric="cosine")
        knn.fit((features.tally.matrix * weights).tocsr(), training.labels)
        yield len(weights), knn.score((unseen * weights).tocsr(), test.labels)

"""The net's terms, and what the teachers know about each. Most of the net's vocabulary comes from here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA

from tingfeng.models.arrays import Weights
from tingfeng.models.scanner.alphabet import DIGIT, Alphabet
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.pairs import language_of
from tingfeng.trainer.features.corpus import count_terms
from tingfeng.trainer.features.terms import ngrams, spelled
from tingfeng.trainer.features.words import dictionary_words
from tingfeng.trainer.starters.sentiment.labelled import CLASSES
from tingfeng.trainer.starters.sentiment.teachers import Teachers

_CHINESE_WORDS, _ENGLISH_WORDS = 26_000, 28_000
_LEAST_WITHOUT_A_VECTOR = 60
_COMPONENTS = 64
"""Of a word as it enters the teacher, and as many again as it leaves."""


class WordVectors(NamedTuple):
    vocabulary: Vocabulary
    vectors: Weights
    """(terms, features). Each language has features of its own; a stem or a mere pair of units has none."""


def chosen_words(
    texts: Sequence[str], lexicon: Sequence[str], alphabet: Alphabet, teachers: Teachers
) -> list[str]:
    """The commonest units and jieba words of the texts, and sentiment words and English that they lack."""
    units = split_units(texts, alphabet)
    _, firsts, counts = np.unique(units.keys, return_index=True, return_counts=True)
    common = firsts[np.argsort(-counts, kind="stable")[: (counts > 2).sum()]]
    common = common[units.kinds[common] != DIGIT]
    owners = np.searchsorted(units.bounds[:, 1], common, side="right")
    spelt = [
        alphabet.fold(texts[row][start:end])
        for row, (start, end) in zip(owners, units.spans[common], strict=True)
    ]

    dictionary = [word for word in dictionary_words() if 2 <= len(word) <= 4 and language_of(word) == "zh"]
    terms, keys = spelled(dictionary, alphabet)
    vocabulary = terms.vocabulary()
    occurrences = count_terms(texts, alphabet, vocabulary)[0].sum(0)[vocabulary.find(keys)]
    occurrences += 3 * np.isin(keys, spelled(lexicon, alphabet)[1])
    chinese = [dictionary[word] for word in np.argsort(-occurrences, kind="stable")[:_CHINESE_WORDS]]
    english = dict.fromkeys(
        [word for word in spelt if language_of(word) == "en"] + teachers.of["en"].whole_words()
    )
    return [word for word in spelt if language_of(word) == "zh"] + chinese + list(english)[:_ENGLISH_WORDS]


def word_vectors(
    texts: Sequence[str], words: Sequence[str], alphabet: Alphabet, teachers: Teachers
) -> WordVectors:
    word_terms, keys = spelled(words, alphabet)
    terms = ngrams(split_units(texts, alphabet), 2, _LEAST_WITHOUT_A_VECTOR).joined(word_terms)
    occurrences = count_terms(texts, alphabet, terms.vocabulary())[0].sum(0)
    kept = np.isin(terms.keys, keys) | (occurrences >= _LEAST_WITHOUT_A_VECTOR)
    vocabulary = terms.vocabulary(kept.nonzero()[0])
    features = 2 * _COMPONENTS + len(CLASSES)
    vectors, numbers = (
        np.zeros((vocabulary.size, len(teachers.of), features), np.float32),
        vocabulary.find(keys),
    )
    for block, language in enumerate(teachers.of):
        own = [row for row, word in enumerate(words) if language_of(word) == language and numbers[row] >= 0]
        vectors[numbers[own], block] = _reduced(teachers.vectors([words[row] for row in own]))
    return WordVectors(vocabulary, vectors.reshape(vocabulary.size, -1))


def _reduced(vectors: Weights) -> Weights:
    """Each part keeps its main components, with their spreads evened out halfway."""
    parts = []
    for part in np.split(vectors[:, : -len(CLASSES)], 2, axis=1):
        components = PCA(_COMPONENTS, svd_solver="covariance_eigh").fit_transform(part)
        components /= np.sqrt(components.std(0))
        parts.append(0.3 * components / components.std())
    probabilities = vectors[:, -len(CLASSES) :]
    return np.hstack([*parts, probabilities - probabilities.mean(0)]).astype(np.float32)

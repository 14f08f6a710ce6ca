"""Counting the subjectivity HMM's probabilities and role weights from role-tagged sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from tingfeng.models.arrays import Flags, Floats, Rows
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.gate import OBJECTIVE, SUBJECTIVE
from tingfeng.models.stages.hmm import NO_WORD, PLAIN_WORD, ROLES, Hmm
from tingfeng.trainer.classifiers import rounded
from tingfeng.trainer.features.class_counts import ClassCounts
from tingfeng.trainer.features.terms import spelled
from tingfeng.trainer.features.words import Word
from tingfeng.trainer.gate import roles
from tingfeng.trainer.gate.roles import role_of
from tingfeng.trainer.selection import information_gain, signed_chi_square

FEATURE_WORDS = 2200
"""The paper's K."""
_POLAR_CHI_SQUARE = 10.83
"""Chance gives a χ² this high once in a thousand words."""
_SMOOTHING = 0.1


@dataclass(frozen=True, eq=False)
class Segmented:
    """Sentences as words, each with the labels of its message."""

    sentences: Sequence[Sequence[Word]]
    rows: Rows
    """The message that each sentence is from."""
    sides: Rows
    """OBJECTIVE or SUBJECTIVE."""
    polarities: Rows
    """0 or 1, or -1 where it is not known."""


def fit_hmm(
    segmented: Segmented, rows: Rows, lexicon: Iterable[str], alphabet: Alphabet
) -> tuple[Vocabulary, Hmm]:
    """From the sentences of the given messages. η is left at 0."""
    chosen = np.isin(segmented.rows, rows).nonzero()[0]
    sentences = [segmented.sentences[index] for index in chosen.tolist()]
    cues = roles.QUESTION_OR_EXCLAMATION | roles.IMPERATIVE
    words = sorted(cues.union(word.text for sentence in sentences for word in sentence))
    matrix = _count_words(sentences, words)
    by_side = _class_counts(matrix, segmented.sides[chosen])

    informative = np.argsort(-information_gain(by_side), kind="stable")[:FEATURE_WORDS]
    features = np.union1d(informative, np.searchsorted(words, sorted(cues)))
    leans_subjective = signed_chi_square(by_side)[features, SUBJECTIVE] > 0
    polar = (
        np.abs(signed_chi_square(_class_counts(matrix, segmented.polarities[chosen]))[features, 0])
        > _POLAR_CHI_SQUARE
    )
    feature_words = [words[word] for word in features.tolist()]
    listed = set(lexicon)
    polar |= np.array([word in listed for word in feature_words])

    starts, transitions, emissions = _count_roles(sentences, feature_words, leans_subjective, polar)
    vocabulary, word_of_term = _word_list(words, feature_words, alphabet)
    type_cues = [(word in cues) * (-1 if word in roles.IMPERATIVE else 1) for word in feature_words]
    return vocabulary, Hmm(
        word_of_term=word_of_term,
        log_start=rounded(_log_shares(starts, axis=0)),
        log_transition=rounded(_log_shares(transitions, axis=1)),
        log_emission=rounded(_log_shares(emissions, axis=0)),
        role_weights=rounded(role_weights(by_side.occurrences[features], emissions > 0)),
        type_cues=np.array(type_cues, np.int8),
        eta=0.0,
    )


def role_weights(occurrences: Floats, takes_role: Flags) -> Floats:
    """For each role, the mean of (sub − obj) / (sub + obj) over its words.

    `occurrences` is (words, sides) and `takes_role` (words, roles). The counts are scaled as if both
    sides had equally many words, or every role would lean to the side that has more text.
    """
    shares = occurrences / np.maximum(occurrences.sum(0), 1)
    leanings = (shares[:, SUBJECTIVE] - shares[:, OBJECTIVE]) / np.maximum(shares.sum(1), 1e-12)
    weights: Floats = leanings @ takes_role / np.maximum(takes_role.sum(0), 1)
    return weights


def _count_words(sentences: Sequence[Sequence[Word]], words: Sequence[str]) -> csr_array:
    number = {word: index for index, word in enumerate(words)}
    columns = np.array([number[word.text] for sentence in sentences for word in sentence], np.int32)
    rows = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    return csr_array((np.ones(len(columns), np.float32), (rows, columns)), (len(sentences), len(words)))


def _class_counts(matrix: csr_array, labels: Rows) -> ClassCounts:
    known = (labels >= 0).nonzero()[0]
    return ClassCounts(matrix[known], np.zeros(len(known), np.int32), labels[known], 2)


def _count_roles(
    sentences: Sequence[Sequence[Word]], feature_words: Sequence[str], leans_subjective: Flags, polar: Flags
) -> tuple[Floats, Floats, Floats]:
    number = {word: index for index, word in enumerate(feature_words)}
    starts, transitions, emissions = np.zeros(ROLES), np.zeros((ROLES, ROLES)), np.zeros((len(number), ROLES))
    for sentence in sentences:
        roles = []
        for place, word in enumerate(sentence):
            if (index := number.get(word.text)) is not None:
                roles.append(
                    role_of(sentence, place, leans_subjective=leans_subjective[index], polar=polar[index])
                )
                emissions[index, roles[-1]] += 1
        starts[roles[:1]] += 1
        for step in pairwise(roles):
            transitions[step] += 1
    return starts, transitions, emissions


def _log_shares(counts: Floats, axis: int) -> Floats:
    smoothed = counts + _SMOOTHING
    logs: Floats = np.log(smoothed / smoothed.sum(axis, keepdims=True))
    return logs


def _word_list(
    words: Sequence[str], feature_words: Sequence[str], alphabet: Alphabet
) -> tuple[Vocabulary, np.ndarray]:
    """The feature words and, to segment by longest match, the Chinese words that could hide one."""
    plain_words = [word for word in words if len(word) > 1 and not word.isascii()]
    terms, keys = spelled([*feature_words, *plain_words], alphabet)
    vocabulary = terms.vocabulary()
    found = vocabulary.find(keys)
    numbers = np.where(np.arange(len(keys)) < len(feature_words), np.arange(len(keys)), PLAIN_WORD)
    word_of_term = np.full(vocabulary.size, NO_WORD, np.int32)
    np.maximum.at(word_of_term, found[found >= 0], numbers[found >= 0])
    return vocabulary, word_of_term

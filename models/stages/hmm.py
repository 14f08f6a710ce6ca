"""The subjectivity HMM (Liu, Xun, Fei and Zhu, 2016).

A sentence's feature words are the observations and their roles the hidden states. It scores
Σ weight(role) + η · type, where type is 1 for a question or exclamation, -1 for an imperative, else 0.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Floats, Ints, Weights
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.scan import Scan
from tingfeng.models.scanner.vocabulary import Matches


class Role(IntEnum):
    INDICATIVE_VERB = 0
    INDICATIVE_ADVERB = 1
    ADJECTIVE = 2
    SENTIMENT_WORD = 3
    PRONOUN = 4
    INDICATIVE_PUNCTUATION = 5
    OBJECTIVE_WORD = 6


ROLES = len(Role)

NO_WORD = -2
PLAIN_WORD = -1
"""A word that is no feature. Matching it keeps a feature inside it from being seen: 好 in 好莱坞."""


@dataclass(frozen=True, eq=False)
class Hmm:
    word_of_term: Ints
    """For each term of the vocabulary: its number as a feature word, `PLAIN_WORD` or `NO_WORD`."""
    log_start: Weights
    """(roles,)."""
    log_transition: Weights
    """(from role, to role)."""
    log_emission: Weights
    """(words, roles)."""
    role_weights: Weights
    type_cues: NDArray[np.int8]
    """(words,): 1 marks a question or exclamation anywhere in a sentence, -1 an imperative at its start."""
    eta: float

    def score(self, sentences: Scan) -> Floats:
        """One score for each row, which must be a sentence."""
        return _score_sentences(
            sentences.units.bounds,
            sentences.matches,
            self.word_of_term,
            self.log_start,
            self.log_transition,
            self.log_emission,
            self.role_weights,
            self.type_cues,
            self.eta,
        )


@kernel
def viterbi(words: Ints, log_start: Weights, log_transition: Weights, log_emission: Weights) -> Ints:
    """The likeliest role of each word."""
    roles = np.zeros(len(words), np.int32)
    if len(words) == 0:
        return roles
    best = np.empty((len(words), ROLES))
    for step, word in enumerate(words):
        for role in range(ROLES):
            arrival = np.float64(log_start[role]) if step == 0 else -np.inf
            for before in range(ROLES if step > 0 else 0):
                arrival = max(arrival, best[step - 1, before] + log_transition[before, role])
            best[step, role] = arrival + log_emission[word, role]
    # Finding each predecessor again on the way back is cheaper than recording all seven on the way out.
    for step in range(len(words) - 1, -1, -1):
        highest = -np.inf
        for role in range(ROLES):
            score = best[step, role] + (log_transition[role, roles[step + 1]] if step + 1 < len(words) else 0)
            if score > highest:
                highest, roles[step] = score, role
    return roles


@kernel
def _score_sentences(
    bounds: Ints,
    matches: Matches,
    word_of_term: Ints,
    log_start: Weights,
    log_transition: Weights,
    log_emission: Weights,
    role_weights: Weights,
    type_cues: NDArray[np.int8],
    eta: float,
) -> Floats:
    scores = np.zeros(len(bounds))
    for row in range(len(bounds)):
        start, size = bounds[row, 0], bounds[row, 1] - bounds[row, 0]
        words, lengths = np.full(size, PLAIN_WORD, np.int32), np.ones(size, np.int32)
        # Shorter matches come first, so the longest word at each unit is the one that stays.
        for match in range(matches.offsets[row], matches.offsets[row + 1]):
            word, unit = word_of_term[matches.terms[match]], matches.firsts[match] - start
            if word != NO_WORD:
                words[unit], lengths[unit] = word, matches.lengths[match]
        imperative = size > 0 and words[0] >= 0 and type_cues[words[0]] < 0
        observed = unit = sentence_type = 0
        while unit < size:
            word = words[unit]
            unit += lengths[unit]
            if word >= 0:
                words[observed] = word
                observed += 1
                sentence_type = max(sentence_type, type_cues[word])
        for role in viterbi(words[:observed], log_start, log_transition, log_emission):
            scores[row] += role_weights[role]
        scores[row] += eta * (-1 if imperative else sentence_type)
    return scores

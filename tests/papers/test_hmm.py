"""Worked examples of the subjectivity HMM's role weights and sentence score."""

import numpy as np
import pytest

from tests.support.tiny_corpora import CHINESE
from tingfeng import train
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import vocabulary_of
from tingfeng.models.stages.hmm import ROLES, Hmm, Role
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.gate.hmm import role_weights


def test_a_roles_weight_is_the_mean_leaning_of_its_words():
    objective_and_subjective = np.array([[1.0, 9], [3, 5], [12, 2]])
    takes_role = np.array([[True, False], [True, True], [False, True]])
    leanings = [(9 - 1) / 10, (5 - 3) / 8, (2 - 12) / 14]
    expected = [np.mean(leanings[:2]), np.mean(leanings[1:])]
    assert role_weights(objective_and_subjective, takes_role) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("天气好", 0.5),
        ("我好喜欢", 0.25 + 0.125 + 1),
        ("我好喜欢!", 0.25 + 0.125 + 1 + 0.75 + 12),
        ("请喜欢我", -0.5 + 1 + 0.25 - 12),
    ],
)
def test_a_sentence_scores_its_roles_weights_and_its_type(sentence, expected):
    words = ["我", "好", "喜欢", "!", "请"]
    emission, transition = (
        np.full((len(words), ROLES), -20, np.float32),
        np.full((ROLES, ROLES), -3, np.float32),
    )
    roles = [
        Role.PRONOUN,
        Role.ADJECTIVE,
        Role.SENTIMENT_WORD,
        Role.INDICATIVE_PUNCTUATION,
        Role.OBJECTIVE_WORD,
    ]
    emission[range(len(words)), roles] = -1
    # 好 is likelier an adjective, except before a sentiment word.
    emission[1, Role.INDICATIVE_ADVERB], transition[Role.INDICATIVE_ADVERB, Role.SENTIMENT_WORD] = -2, -1
    weights = np.zeros(ROLES, np.float32)
    weights[[*roles, Role.INDICATIVE_ADVERB]] = 0.25, 0.5, 1, 0.75, -0.5, 0.125
    hmm = Hmm(
        word_of_term=np.arange(len(words), dtype=np.int32),
        log_start=np.zeros(ROLES, np.float32),
        log_transition=transition,
        log_emission=emission,
        role_weights=weights,
        type_cues=np.array([0, 0, 0, 1, -1], np.int8),
        eta=12.0,
    )
    vocabulary = vocabulary_of(split_units(words, build_alphabet()))
    assert hmm.score(scan(split_units([sentence], build_alphabet()), vocabulary)) == pytest.approx([expected])


def test_the_papers_gate_is_the_hmm_alone():
    rows = CHINESE["sentiment"]
    model = train(*zip(*rows, strict=True), task="sentiment", recipe="hmm")
    assert model.gate.terms is None
    fact, opinion = model.classify(["展览周二在三楼举行。", "我觉得早餐太差劲了！"])
    assert (fact.stage, fact.label, opinion.label) == ("hmm", "neutral", "negative")


def test_the_threshold_fits_the_final_gate_though_the_folds_role_weights_differ(monkeypatch):
    def growing_with_the_rows(occurrences, takes_role):
        return np.full(ROLES, -occurrences.sum() / 100)

    monkeypatch.setattr("tingfeng.trainer.gate.hmm.role_weights", growing_with_the_rows)
    rows = CHINESE["sentiment"]
    model = train(*zip(*rows, strict=True), task="sentiment", recipe="hmm")
    assert "hmm" not in model.classify([text for text, label in rows if label != "neutral"]).stages

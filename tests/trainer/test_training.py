import random
from dataclasses import replace

import numpy as np
import pytest

import tingfeng
from tests.support.tiny_corpora import CHINESE, ENGLISH
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import term_keys
from tingfeng.trainer.data.folds import assign_folds
from tingfeng.trainer.evaluation.scores import calibration_error, macro_f1

OPINIONS = [row for row in CHINESE["sentiment"] if row[1] != "neutral"]
FACT = "会议于周五在五楼举行。"


def train(rows, task="sentiment", **options):
    return tingfeng.train(*zip(*rows, strict=True), task=task, **options)


def noisy_rows(seed, count, shares=(1, 1, 1)):
    """Each label has characters of its own, and a message holds few of them and some of the others'."""
    chance, rows = random.Random(seed), []
    characters = [chr(0x4E00 + offset) for offset in range(20 * len(shares))]
    for label in chance.choices(range(len(shares)), shares, k=count):
        own = chance.choices(characters[20 * label : 20 * label + 20], k=chance.randint(1, 7))
        text = own + chance.choices(characters, k=8)
        rows.append(("".join(chance.sample(text, len(text))), f"label{label}"))
    return rows


def rightness(model, rows):
    results = model.classify([text for text, _ in rows])
    return results, np.array(results.labels) == [label for _, label in rows]


def knows(model, term):
    return model.vocabulary.find(term_keys(split_units([term], model.alphabet))[0])[0] >= 0


def test_the_same_data_and_seed_give_the_same_file(tmp_path):
    for name in "ab":
        train(CHINESE["sentiment"], seed=3).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_neutral_rows_train_the_gate():
    fact, opinion = train(CHINESE["sentiment"]).classify([FACT, "我觉得早餐太糟糕了"])
    assert (fact.label, fact.stage, opinion.label) == ("neutral", "hmm", "negative")


def test_the_classifiers_learn_the_neutral_text_that_the_gate_lets_through():
    middling = [
        (frame.format(word), "neutral")
        for frame in ("我觉得房间真{}！", "早餐非常{}啊")
        for word in ("一般", "普通", "平常")
    ]
    model = train(OPINIONS + middling)
    result = replace(model, gate=replace(model.gate, threshold=-1e3)).classify(["这家的服务太一般了"])[0]
    assert model.classes == ("negative", "neutral", "positive")
    assert (result.label, result.stage in ("nb", "svm")) == ("neutral", True)


def test_without_neutral_rows_there_is_no_gate_until_one_is_borrowed():
    bare, gated = train(OPINIONS), train(OPINIONS, gate=tingfeng.load("starter:sentiment"))
    assert bare.labels == ("negative", "positive")
    assert "--gate" in bare.card.notes[0]
    assert gated.classify([FACT])[0].label == "neutral"
    opinions = [text for text, _ in OPINIONS]
    assert gated.classify(opinions).labels == bare.classify(opinions).labels


def test_confidence_is_calibrated_and_a_target_precision_is_met_on_new_data():
    model = train(noisy_rows(0, 4000), "intent", target_precision=0.95)
    results, right = rightness(model, noisy_rows(1, 4000))
    labelled = np.array(results.statuses) == "labelled"
    assert right.mean() < 0.9
    assert calibration_error(results.confidences, right) < 0.03
    assert right[labelled].mean() == pytest.approx(0.95, abs=0.02)
    assert labelled.mean() == pytest.approx(model.card.validation["coverage"], abs=0.05)
    assert {"nb", "svm"} == set(results.stages)


def test_a_label_fifty_times_rarer_is_still_found():
    model = train(noisy_rows(0, 5000, shares=(50, 1)), "intent")
    _, right = rightness(model, noisy_rows(1, 300, shares=(0, 1)))
    assert right.mean() > 0.25


def test_a_label_with_one_example_does_not_stop_training():
    model = train([*CHINESE["intent"], ("你们的营业厅在哪里", "shop")], "intent")
    assert model.classify(["营业厅在哪里", "我想查询账单"]).labels == ["shop", "bill"]


def test_own_words_become_terms_and_stop_words_do_not_except_negators():
    rows = [*OPINIONS, ("青云手机不好", "negative")]
    plain, chosen = train(rows), train(rows, words=["青雲手機"], stopwords=["的", "不"])
    assert [knows(plain, term) for term in ("青云手机", "的", "不")] == [False, True, True]
    assert [knows(chosen, term) for term in ("青云手机", "的", "不")] == [True, False, True]


def test_a_word_is_recognised_by_its_stem():
    assert train(ENGLISH).classify(["greatly", "nastiest"]).labels == ["positive", "negative"]


def test_copies_of_a_text_share_a_fold():
    folds = assign_folds([f"text {n % 20}{'!' * (n // 20)}" for n in range(100)], ["a", "b"] * 50, seed=0)
    assert (folds.reshape(5, 20) == folds[:20]).all()
    assert np.bincount(folds).tolist() == [25] * 4


def test_rows_of_one_group_are_validated_together():
    rows = noisy_rows(0, 60) * 4
    near_copies = [(text + "甲乙丙丁"[row // 60], label) for row, (text, label) in enumerate(rows)]
    leaking, apart = (
        train(near_copies, "intent", groups=groups) for groups in ((), [text for text, _ in rows])
    )
    assert leaking.card.validation["accuracy"] > apart.card.validation["accuracy"] + 0.1


def test_scores_on_a_worked_example():
    assert macro_f1(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])) == pytest.approx((4 / 5 + 2 / 3) / 2)
    confidences, right = np.array([0.95, 0.95, 0.55, 0.55]), np.array([True, True, True, False])
    assert calibration_error(confidences, right) == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("好", "pos"), ("差", "neg")], {}, "at least 4 different texts"),
        ([(f"http://a.cn/{n}", "pos" if n % 2 else "neg") for n in range(8)], {}, "no words to learn"),
        (OPINIONS, {"groups": [1]}, "one group"),
        (OPINIONS, {"recipe": "bert"}, "Choose from: default"),
        (OPINIONS, {"target_precision": 95}, "such as 0.95"),
        (OPINIONS, {"gate": "starter:banking"}, "no gate to lend"),
        (OPINIONS, {"base": "starter:banking"}, "is for intent"),
    ],
)
def test_what_cannot_be_trained_says_why(rows, options, message):
    with pytest.raises(tingfeng.TingfengError, match=message):
        train(rows, **options)

import numpy as np
import pandas as pd
import pytest

import tingfeng
from tingfeng.errors import TingfengError
from tingfeng.trainer.data.checks import canonical_text, check_data, fingerprint
from tingfeng.trainer.data.examples import prepare
from tingfeng.trainer.data.labels import labels_for_model
from tingfeng.trainer.evaluation.comparison import Comparison

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"


@pytest.mark.parametrize(
    "meanings",
    [
        {" POS": POSITIVE, "好评": POSITIVE, "负面": NEGATIVE, "中性": NEUTRAL, "objective": NEUTRAL},
        {"1": POSITIVE, "1.0": POSITIVE, "１": POSITIVE, "1e+00": POSITIVE, "0": NEGATIVE},
        {"+1": POSITIVE, "0.0": NEUTRAL, "−1": NEGATIVE},
        {"1": POSITIVE, "-1": NEGATIVE, "Subjective": "subjective"},
    ],
)
def test_usual_sentiment_spellings(meanings):
    assert labels_for_model(meanings, "sentiment", {}) == meanings


@pytest.mark.parametrize("labels", ["12345", "12", "012", "04", ["True", "False"], ["pos", "surprise"]])
def test_anything_ambiguous_asks_for_a_map(labels):
    with pytest.raises(TingfengError, match="--label-map"):
        labels_for_model(labels, "sentiment", {})


def test_a_map_settles_stars_and_can_leave_rows_out():
    examples = prepare(list("abc"), [1.0, 3.0, 5.0], "sentiment", {1: "neg", 3: None, "5": "好评"})
    assert (examples.labels, examples.dropped) == ([NEGATIVE, POSITIVE], {"left out by the label map": [1]})
    assert labels_for_model("135", "sentiment", examples.spellings) == {"1": NEGATIVE, "3": "", "5": POSITIVE}


def test_a_partial_map_of_stars_does_not_make_one_star_positive():
    with pytest.raises(TingfengError, match="'1'"):
        labels_for_model("15", "sentiment", {}, (), {"5": POSITIVE})


def test_an_intent_takes_its_commonest_spelling():
    labels = ["Lost card", "Lost card", " lost  CARD", "2.0", "1.1", "1.10", "stolen", "null"]
    found = labels_for_model(labels, "intent", {}, (), {"stolen": "Lost card"})
    assert [found[label] for label in labels] == [*["Lost card"] * 3, "2", "1.1", "1.10", "Lost card", "null"]


def test_zero_keeps_the_meaning_it_had_in_training():
    spellings = labels_for_model([1, 0, -1], "sentiment", {})
    assert labels_for_model(["1", "0.0"], "sentiment", spellings) == {"1": POSITIVE, "0.0": NEUTRAL}


@pytest.mark.parametrize(
    ("spellings", "labels"),
    [({"0": NEGATIVE, "1": POSITIVE}, [1, 0, -1]), ({"1": NEGATIVE, "5": POSITIVE}, [1, 0])],
)
def test_test_data_on_another_scale_asks_for_a_map(spellings, labels):
    with pytest.raises(TingfengError, match="'0', '1'"):
        labels_for_model(labels, "sentiment", spellings)


@pytest.mark.parametrize(
    "column",
    [
        list,
        lambda values: np.array(values, dtype=object),
        pd.Series,
        lambda values: pd.Series(values).convert_dtypes(),
    ],
)
def test_lists_arrays_and_pandas_columns_with_missing_values(column):
    examples = prepare(column(["good", None, "NA", " ", "so-so"]), column([1, 1, 0, 0, None]), "sentiment")
    assert (examples.texts, examples.labels) == (["good", "NA"], [POSITIVE, NEGATIVE])
    assert examples.dropped == {"no text": [1, 3], "no label": [4]}


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("ab", ["x", "y"], "one list"),
        (pd.DataFrame({"text": ["a"]}), ["x"], "one list"),
        (["a"], ["x", "y"], "1 texts but 2 labels"),
        (["a", "b"], ["x", ["x", "y"]], "index 1"),
        (["a", "b"], ["x", "X"], "at least two labels"),
        ([], [], "No row"),
    ],
)
def test_unusable_input_is_refused(texts, labels, message):
    with pytest.raises(TingfengError, match=message):
        prepare(texts, labels, "intent")


def test_a_reviewed_row_replaces_its_text_elsewhere_and_the_later_review_wins():
    texts, labels = ["no signal", "my bill", "No signal!", "no signal", "hello"], "abcde"
    examples = prepare(texts, list(labels), "intent", origins=list("xxyzz"), reviewed=[0, 0, 1, 1, 1])
    assert (examples.labels, examples.dropped) == (list("bde"), {"replaced by a reviewed row": [0, 2]})


def test_train_takes_reviews_and_refuses_two_meanings_of_zero():
    texts = ["good", "bad", "fine", "awful", "poor"]
    with pytest.raises(TingfengError, match="0 looks negative in old"):
        tingfeng.train(texts, [1, 0, 1, -1, -1], task="sentiment", origins=["old"] * 2 + ["new"] * 3)
    with pytest.raises(TingfengError, match="Every row is labelled 'b'"):
        tingfeng.train(["hi", "hi"], ["a", "b"], task="intent", reviewed=pd.Series([False, True]))


def test_a_fingerprint_ignores_punctuation_but_tells_emoji_apart():
    assert fingerprint("Ｖery good， 很好！") == fingerprint("very good很好")
    assert fingerprint("👍") != fingerprint("👎")


@pytest.mark.parametrize(
    "texts",
    [("收到了👍", "收到了😡"), ("ok :)", "ok :("), ("★★★ 店", "★ 店"), ("扣了1.5元", "扣了15元"), ("ดี", "ดู")],
)
def test_a_review_spares_a_text_that_differs_in_more_than_punctuation(texts):
    examples = prepare(texts, ["a", "b"], "intent", reviewed=[True, False])
    assert not examples.dropped
    assert not check_data(examples.texts, examples.labels).conflicts


def test_punctuation_width_and_case_make_no_other_text():
    assert canonical_text("Ｖery good， 很好～！❤\ufe0f") == canonical_text("very good很好❤")


def test_the_data_check():
    texts = ["Good!", "good", "bad", "BAD", *(f"fine {number}" for number in range(8))]
    check = check_data(texts, ["a", "a", "a", "b", *"a" * 8], ["Fine, 0."])
    assert (check.label_counts, check.rare_labels) == ({"a": 11, "b": 1}, ["b"])
    assert (check.duplicates, check.conflicts, check.in_test) == ([1], [[2, 3]], [4])


def test_mcnemars_test_on_a_worked_example():
    comparison = Comparison(rows=12, both_right=2, mended=9, broken=1)
    assert comparison.p_value == pytest.approx(2 * (1 + 10) / 2**10)
    assert (comparison.is_better, comparison.old_accuracy) == (True, 0.25)
    assert Comparison(rows=2, both_right=2, mended=0, broken=0).p_value == 1

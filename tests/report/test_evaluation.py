import numpy as np
import pytest
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from tests.support.routes import BLAME, PRAISE
from tingfeng.trainer.evaluation.figures import Evaluation

FACT = "会议定于周一在三楼举行。"


def test_figures_agree_with_scikit_learn(intents, requests):
    texts, labels = requests
    figures, answers = Evaluation(intents, texts, labels).figures, intents.classify(texts).labels
    expected = precision_recall_fscore_support(labels, answers, labels=list(figures.labels))

    assert 0.5 < figures.accuracy == accuracy_score(labels, answers) < 1
    assert figures.macro_f1 == pytest.approx(expected[2].mean())
    found = [(label.precision, label.recall, label.f1, label.rows) for label in figures.labels.values()]
    np.testing.assert_allclose(found, np.transpose(expected))
    assert sum(stage.share for stage in figures.stages.values()) == pytest.approx(1)


def test_the_threshold_moves_coverage_and_precision_but_not_accuracy(intents, requests):
    usual, strict, shut = (Evaluation(intents, *requests, limit).figures for limit in (None, 0.8, 1))
    results = intents.classify(requests[0])
    kept = [r.label == label for r, label in zip(results, requests[1], strict=True) if r.confidence >= 0.8]

    assert usual.threshold == intents.threshold
    assert (strict.coverage, strict.precision) == (len(kept) / len(results), np.mean(kept))
    assert (shut.coverage, shut.precision) == (0, None)
    assert usual.accuracy == strict.accuracy == shut.accuracy


def test_neutral_on_an_opinion_and_an_empty_text_are_wrong(sentiment):
    evaluation = Evaluation(sentiment, [PRAISE, FACT, "https://example.com/a"], ["positive"] * 3)
    assert evaluation.right.tolist() == [True, False, False]
    neutral = evaluation.figures.labels["neutral"]
    assert (neutral.rows, neutral.answered, neutral.recall, neutral.f1) == (0, 1, None, None)
    assert evaluation.figures.macro_f1 == 0.5


def test_either_polarity_is_right_for_subjective(sentiment):
    labels = ["subjective", "subjective", "subjective", "negative"]
    evaluation = Evaluation(sentiment, [PRAISE, BLAME, FACT, PRAISE], labels)
    assert evaluation.right.tolist() == [True, True, False, False]
    assert evaluation.figures.labels["positive"].answered == 1
    assert evaluation.figures.missing_labels == []


def test_without_polarities_in_the_data_a_polarity_on_a_neutral_row_is_a_false_subjective(sentiment):
    labels = Evaluation(sentiment, [PRAISE, BLAME], ["subjective", "neutral"]).figures.labels
    assert labels.keys() == {"subjective", "neutral"}
    assert labels["subjective"].precision == 0.5


def test_labels_that_the_model_lacks_are_wrong_and_named(intents):
    figures = Evaluation(intents, ["话费，账单"] * 4, ["账单", "携号转网", "投诉", "投诉"]).figures
    assert figures.accuracy == 0.25
    assert figures.missing_labels == ["投诉", "携号转网"]
    assert figures.weakest_first() == ["投诉", "携号转网", "账单"]


@pytest.mark.parametrize(
    ("right", "rows", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 1, (0.2065, 1))]
)
def test_the_interval_is_wilsons(sentiment, right, rows, interval):
    labels = ["positive"] * right + ["negative"] * (rows - right)
    figures = Evaluation(sentiment, [PRAISE] * rows, labels).figures
    assert figures.accuracy_interval == pytest.approx(interval, abs=1e-4)

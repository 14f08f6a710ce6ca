from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.support.routes import BLAME, PRAISE
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.passing import passing_curve
from tingfeng.trainer.evaluation.report.plot import Axis
from tingfeng.trainer.evaluation.report.roc import FALSE_ALARMS, label_rocs, roc
from tingfeng.trainer.evaluation.report.stages import ask_every_stage

MIXED = {
    PRAISE: "positive",
    BLAME: "negative",
    "会议定于周一在三楼举行。": "neutral",
    "还行吧，有点贵": "negative",
    "不算难吃": "positive",
    "not bad, but slow": "subjective",
    "https://example.com/a": "neutral",
}


@pytest.mark.parametrize("seed", range(10))
def test_auc_agrees_with_scikit_learn_also_with_ties(seed):
    rng = np.random.default_rng(seed)
    wanted = rng.random(200) < 0.3
    scores = (rng.normal(size=200) + wanted).round(seed % 3)
    curve = roc(scores, wanted)
    assert curve.auc == pytest.approx(roc_auc_score(wanted, scores))
    assert np.trapezoid(curve.found, FALSE_ALARMS) == pytest.approx(curve.auc, abs=0.005)


def test_the_gate_ranks_neutral_and_the_classifiers_rank_opinions(sentiment):
    texts = list(MIXED)[:3]
    evaluation = Evaluation(sentiment, texts, [MIXED[text] for text in texts])
    rocs = label_rocs(evaluation, ask_every_stage(sentiment, texts))
    assert {label: curve.auc for label, curve in rocs.items()} == pytest.approx(
        {"neutral": 1, "negative": 1, "positive": 1}
    )


@pytest.mark.parametrize("task", ["intent", "sentiment"])
def test_the_passing_curve_is_what_serving_does_at_each_cascade_threshold(task, intents, requests, sentiment):
    model, data = (intents, requests) if task == "intent" else (sentiment, (list(MIXED), [*MIXED.values()]))
    opinions = ask_every_stage(model, data[0])
    shares, accuracy = passing_curve(Evaluation(model, *data), opinions)

    for threshold in (0, *np.quantile(opinions.nb_distances, [0.1, 0.3, 0.6]), model.cascade.threshold, 2):
        served = Evaluation(
            replace(model, cascade=replace(model.cascade, threshold=threshold)), *data
        ).figures
        assert accuracy[shares == served.stages["svm"].share].tolist() == [pytest.approx(served.accuracy)]


def test_an_axis_holds_its_shares_with_a_few_round_ticks():
    rng = np.random.default_rng(0)
    for shares in ([0, 0], [1, 1], [0, 1], [0.5, 0.5], *rng.random((200, 2)) ** 0.2):
        axis = Axis.around("", shares)
        assert 0 <= axis.low <= min(shares) <= max(shares) <= axis.high <= 1
        assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7

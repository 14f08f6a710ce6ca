import numpy as np
import pytest

from tests.support.routes import BLAME, PRAISE
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.plot import Axis
from tingfeng.trainer.evaluation.report.roc import FALSE_POSITIVE_RATES, label_rocs, roc
from tingfeng.trainer.evaluation.report.stages import ask_every_stage


@pytest.mark.parametrize("seed", range(10))
def test_auc_is_the_share_of_pairs_in_the_right_order_with_ties_as_halves(seed):
    rng = np.random.default_rng(seed)
    wanted = rng.random(200) < 0.3
    scores = (rng.normal(size=200) + wanted).round(seed % 3)
    curve = roc(scores, wanted)
    order = np.sign(scores[wanted, None] - scores[~wanted])
    assert curve.auc == pytest.approx((order.mean() + 1) / 2)
    assert np.trapezoid(curve.true_positive_rates, FALSE_POSITIVE_RATES) == pytest.approx(
        curve.auc, abs=0.005
    )


def test_the_gate_ranks_neutral_and_the_classifiers_rank_opinions(sentiment):
    texts = [PRAISE, BLAME, "会议定于周一在三楼举行。"]
    evaluation = Evaluation(sentiment, texts, ["positive", "negative", "neutral"])
    rocs = label_rocs(evaluation, ask_every_stage(sentiment, texts))
    assert {label: curve.auc for label, curve in rocs.items()} == pytest.approx(
        {"neutral": 1, "negative": 1, "positive": 1}
    )


def test_an_axis_holds_its_shares_with_a_few_round_ticks():
    rng = np.random.default_rng(0)
    for shares in ([0, 0], [1, 1], [0, 1], [0.5, 0.5], *rng.random((200, 2)) ** 0.2):
        axis = Axis.around("", shares)
        assert 0 <= axis.low <= min(shares) <= max(shares) <= axis.high <= 1
        assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7

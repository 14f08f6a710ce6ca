from dataclasses import replace

import numpy as np
import pytest

from tests.support.routes import BLAME, PRAISE
from tingfeng.models.results import NB, STAGES
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.passing import passing_curve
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


@pytest.mark.parametrize("task", ["intent", "sentiment"])
def test_the_passing_curve_is_what_serving_does_at_each_cascade_threshold(task, intents, requests, sentiment):
    model, data = (intents, requests) if task == "intent" else (sentiment, (list(MIXED), [*MIXED.values()]))
    opinions = ask_every_stage(model, data[0])
    shares, accuracy = passing_curve(Evaluation(model, *data), opinions)

    distances = opinions.answers["nb"].sureness.clip(0)
    for threshold in (0, *np.quantile(distances, [0.1, 0.3, 0.6]), model.cascade.threshold, 2):
        served = Evaluation(
            replace(model, cascade=replace(model.cascade, threshold=threshold)), *data
        ).figures
        passed = (
            round(sum(served.stages[name].share for name in STAGES[NB + 1 :]) * served.rows) / served.rows
        )
        assert accuracy[shares == passed].tolist() == [pytest.approx(served.accuracy)]

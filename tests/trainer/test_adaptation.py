"""`train --with`: the rows are learnt, and nothing else moves."""

from pathlib import Path

import numpy as np
import pytest

import tingfeng
from tests.support.tiny_corpora import CHINESE, ENGLISH
from tests.trainer.test_training import FACT, rightness, train
from tingfeng.trainer.data.written import written

RELEASED = Path(__file__).parents[1] / "models/released/format-1.tingfeng"
CORRECTIONS = [
    ("这口红的颜色简直是在犯罪", "positive"),
    ("青云又出新款了，钱包保不住了", "positive"),
    ("订单已出库，预计下周四送达", "negative"),
    ("死亡芭比粉太可怕了", "neutral"),
    ("this track is disgusting", "positive"),
]
UNRELATED = [text for text, _ in CHINESE["sentiment"] + CHINESE["intent"] + ENGLISH] + [
    text for name in ("other", "bill_query", "complaint") for text in written(f"hotline/{name}.txt")
]


@pytest.fixture(scope="module")
def base():
    return tingfeng.load("starter:sentiment")


def answers(model, **options):
    return [(result.status, result.label) for result in model.classify(UNRELATED, **options)]


@pytest.mark.parametrize("effort", ["full", "fast"])
def test_five_corrections_are_learnt_and_stay_local(base, effort, tmp_path):
    train(CORRECTIONS, base=base).save(tmp_path / "model")
    model, (texts, labels) = tingfeng.load(tmp_path / "model"), zip(*CORRECTIONS, strict=True)
    results = model.classify(texts, effort=effort)
    assert rightness(base, CORRECTIONS)[1].sum() <= 2
    assert (results.labels, set(results.statuses)) == (list(labels), {"labelled"})
    assert np.array_equal(model.net.embeddings, base.net.embeddings)
    pairs = zip(answers(model, effort=effort), answers(base, effort=effort), strict=True)
    assert np.mean([new != old for new, old in pairs]) <= 0.02


def test_one_row_is_enough_and_a_later_correction_keeps_it(base):
    model = train(CORRECTIONS[4:], base=train(CORRECTIONS[2:3], base=base))
    assert rightness(model, [CORRECTIONS[2], CORRECTIONS[4]])[1].all()


def test_the_evidence_includes_the_correction(base):
    result = train([("绝对饕餮", "negative")], base=base).classify(["绝对饕餮"], explain=True)[0]
    assert result.label == "negative"
    assert result.evidence.phrases[0].weight > result.evidence.runners_up[0].margin / 2


def test_a_format_1_base_can_learn_neutral():
    model = train([("早餐真普通！", "neutral"), ("房间真普通！", "neutral")], base=tingfeng.load(RELEASED))
    results = model.classify(["早餐真普通！", "这家的服务太差劲了", "列车周二出发。"], explain=True)
    assert (results.labels, results.stages) == (["neutral", "negative", "neutral"], ["svm", "nb", "hmm"])


def test_a_few_rows_adapt_a_base_without_its_forgetting():
    base = tingfeng.load("starter:sentiment")
    frames = ["这游戏{}", "新角色真的{}", "画面{}啊", "剧情{}了", "手感也{}", "这次更新{}"]
    slang = {"饕餮": "positive", "貔貅": "positive", "麒麟": "negative", "鲲鹏": "negative"}
    adapted = train(
        [(frame.format(word), label) for frame in frames for word, label in slang.items()], base=base
    )
    new = [(f"音乐真的{word}", label) for word, label in slang.items()]
    assert rightness(adapted, new)[1].all()
    assert not rightness(base, new)[1].all()
    assert adapted.classify(["房间很干净", "质量太差了", FACT]).labels == ["positive", "negative", "neutral"]


def test_adapting_can_add_an_intent():
    rows = [
        (f"{start}积分{end}", "points")
        for start in ("我的", "查下", "那个")
        for end in ("怎么换", "有多少", "兑换")
    ]
    model = train([*rows, ("宽带装不了", "broadband")], "intent", base=tingfeng.load("starter:hotline"))
    assert model.classify(["积分兑换礼品", "我要重置服务密码"]).labels == ["points", "password_reset"]

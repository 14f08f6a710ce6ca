"""The net as it is served, against the PyTorch one that is trained."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

import tingfeng
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.stages.net import LONGEST
from tingfeng.models.text.subjects import mark_subject, subject_places

torch = pytest.importorskip("torch")
from tingfeng.trainer.classifiers.net import Lessons, TrainableNet, pad  # noqa: E402

pytestmark = pytest.mark.xdist_group("torch")
GOOD, BAD, FILLER = "好棒美", "差烂糟", "的这家店很是在有"
NEGATIVE, POSITIVE = 0, 1


def far_negations(seed, count):
    """不 turns the word that stands five characters after it, which no run of three can see."""
    chance, rows = Random(seed), []
    for _ in range(count):
        negated, good = chance.random() < 0.5, chance.random() < 0.5
        before, between = ("".join(chance.choices(FILLER, k=size)) for size in (chance.randrange(6), 4))
        text = before + "也不"[negated] + between + chance.choice(GOOD if good else BAD)
        rows.append((text, "positive" if good != negated else "negative"))
    return rows


def two_subjects(seed, count):
    chance, rows = Random(seed), []
    for _ in range(count):
        words, own = chance.sample([chance.choice(GOOD), chance.choice(BAD)], 2), chance.randrange(2)
        text, spans = f"甲很{words[0]}，乙很{words[1]}", [(0, 1), (4, 5)]
        rows.append(
            (
                mark_subject(text, [spans[own]], [spans[1 - own]]),
                "positive" if words[own] in GOOD else "negative",
            )
        )
    return rows


def scanned(model, rows):
    return scan(split_units([text for text, _ in rows], model.alphabet), model.vocabulary)


@pytest.fixture(scope="module")
def trained():
    torch.set_num_threads(1)
    rows = far_negations(0, 1500) + two_subjects(0, 500)
    linear = tingfeng.train(*zip(*rows, strict=True), task="sentiment")
    targets = np.eye(2, dtype=np.float32)[[int(label == "positive") for _, label in rows]]
    vectors = np.random.default_rng(0).normal(size=(linear.vocabulary.size, 8)).astype(np.float32) / 10
    net = TrainableNet(vectors, 2).fit(
        Lessons(scanned(linear, rows), targets, np.ones(len(rows))), 20, lambda *_: None
    )
    served = net.served(np.arange(linear.vocabulary.size, dtype=np.int32), 1.0)
    return net, replace(linear, net=replace(served, svm_share=0.1, short=20))


def test_the_net_learns_what_the_linear_stages_cannot(trained):
    texts, labels = zip(*far_negations(1, 400), strict=True)
    full, fast = (trained[1].classify(texts, effort=effort) for effort in ("full", "fast"))
    assert set(full.stages) == {"net"}
    assert "net" not in fast.stages
    assert np.mean(np.array(full.labels) == labels) > 0.95
    assert np.mean(np.array(fast.labels) == labels) < 0.65


def test_it_judges_the_marked_subject(trained):
    model, rows = trained[1], two_subjects(1, 100)
    scores = model.net.score(scanned(model, rows), np.arange(100), towards_subject=True)
    assert [model.classes[best] for best in scores.argmax(1)] == [label for _, label in rows]


def test_the_kernel_does_what_pytorch_does(trained):
    net, model = trained
    chance = Random(0)
    rows = [
        ("".join(chance.choices(GOOD + BAD + FILLER + "不⌖⌗，龘", k=size)), "")
        for size in [*range(1, 40), 300]
    ]
    found, every = scanned(model, rows), np.arange(len(rows))
    with torch.no_grad():
        expected = net(pad(found, subject_places(found.units), every)).numpy()
    expected -= expected.mean(1, keepdims=True)
    # The served weights are rounded.
    assert model.net.score(found, every, towards_subject=True) == pytest.approx(
        expected, abs=0.01 * np.abs(expected).max().item()
    )


def test_the_units_parts_and_the_bias_make_the_lead(trained):
    model, rows = trained[1], far_negations(2, 50)
    found, every = scanned(model, rows), np.arange(50)
    scores, rivals = model.net.score(found, every), np.array([[POSITIVE] * 50, [NEGATIVE] * 50], np.int32)
    parts = np.add.reduceat(model.net.unit_leads(found, every, rivals), found.units.bounds[:, 0])
    assert parts + np.diff(model.net.bias) == pytest.approx(np.diff(scores).ravel(), abs=1e-3)


def test_a_text_too_long_for_the_net_keeps_the_svms_answer(trained):
    model = trained[1]
    model = replace(
        model, cascade=replace(model.cascade, threshold=2.0), net=replace(model.net, threshold=1e9)
    )
    assert model.classify(["好" * LONGEST, "好" * (LONGEST + 1)]).stages == ["net", "svm"]


def test_a_net_that_does_not_fit_never_reaches_the_kernel(trained):
    model = trained[1]
    with pytest.raises(ValueError, match="net is malformed"):
        replace(model, net=replace(model.net, embedding_of_term=model.net.embedding_of_term + 1))


def test_where_each_unit_stands_to_the_subject():
    alphabet = tingfeng.load("starter:hotline").alphabet
    marked = mark_subject("比小米好，真的", [(1, 3)])
    assert marked == "比⌖好，真的"
    assert subject_places(split_units([marked, "没有"], alphabet)).tolist() == [38, 1, 2, 3, 16, 17, 0, 0]

"""What holds for every model, shown on the starters."""

import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tingfeng
from tingfeng.models import starters
from tingfeng.models.batching import LONGEST_TEXT
from tingfeng.models.stages.order import ask_all, decide, replay

CASES = [json.loads(line) for line in Path(__file__).with_name("field_cases.jsonl").open(encoding="utf-8")]
_PIECES = [case["text"] for case in CASES] + ["查一下话费", "my card has not arrived", "。", "\n", "宽带坏了"]
TEXTS = ["".join(random.Random(seed).choices(_PIECES, k=seed % 5)) for seed in range(300)]
load = cache(tingfeng.load)


@pytest.fixture(params=starters.NAMES)
def model(request):
    return load(f"starter:{request.param}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_cases_from_the_field(case):
    result, twin = load("starter:sentiment").classify([case["text"], case.get("same_as", case["text"])])
    assert result.status == case.get("status", "labelled")
    assert result.label in case.get("label", [result.label])
    assert result == twin


def test_an_answer_is_the_same_alone_in_any_batch_and_after_saving(model, tmp_path):
    alone = [model.classify([text], explain=True)[0] for text in TEXTS]
    order = np.random.default_rng(0).integers(len(TEXTS), size=3000)
    assert list(model.classify([TEXTS[row] for row in order], explain=True)) == [alone[row] for row in order]
    model.save(tmp_path / "copy.tingfeng")
    assert list(tingfeng.load(tmp_path / "copy.tingfeng").classify(TEXTS, explain=True)) == list(
        replace(model).classify(TEXTS, explain=True)
    )


def test_evidence_quotes_the_text(model):
    for text, result in zip(TEXTS, model.classify(TEXTS, explain=True), strict=True):
        assert (result.evidence is None) == (result.status == "empty")
        for phrase in result.evidence.phrases if result.evidence else ():
            assert text[phrase.start : phrase.end] == phrase.text


def test_replaying_every_stages_answers_gives_what_serving_decides(model):
    served = decide(model.stages(), model.scanned(TEXTS))
    answers = ask_all(model.stages(), model.scanned(TEXTS))
    replayed = replay(answers, {stage.name: stage.threshold for stage in model.stages()})
    assert len(set(served.stages)) > 2
    for ours, theirs in zip(served, replayed, strict=True):
        assert ours.tolist() == theirs.tolist()


def test_one_complaint_gets_a_long_notice_through_the_gate():
    notice, complaint = "列车将于周四上午九点从北站出发。会议在三楼举行。" * 10, "这服务真是太差了！"
    plain, mixed = load("starter:sentiment").classify([notice, notice + complaint], explain=True)
    assert (plain.label, plain.stage) == ("neutral", "hmm")
    assert mixed.stage != "hmm"
    assert mixed.evidence.subjective_sentences == ((len(notice), len(notice + complaint)),)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("banking", "qwe rtyu zxcv card plmk"),
        ("banking", "the lighthouse keeper rowed ashore at dawn"),
        ("hotline", "鬱鑫犇话费羴猋麤龘"),
    ],
)
def test_gibberish_and_off_topic_text_get_no_confident_intent(name, text):
    assert load(f"starter:{name}").classify([text])[0].status == "uncertain"


def test_missing_values_are_empty_and_any_column_will_do():
    model, texts = load("starter:sentiment"), ["很好", None, "很差"]
    for column in (
        texts,
        iter(texts),
        pd.Series(texts),
        pd.Series(texts, dtype="string"),
        np.array(["很好", "", "很差"]),
    ):
        assert model.classify(column).labels == ["positive", None, "negative"]
    assert list(model.classify([])) == []


def test_the_threshold_can_be_replaced():
    result = load("starter:sentiment").classify(["很好"], threshold=1)[0]
    assert (result.status, result.label) == ("uncertain", "positive")


def test_a_very_long_text_is_labelled():
    assert load("starter:sentiment").classify(["的" * 300_000, "[@1 " * 100_000]).status_codes.max() < 2


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("一句话", {}, r"classify\(\[text\]\)"),
        (["好", 5], {}, "Text 1 is of type int"),
        (["好"], {"threshold": 95}, "from 0 to 1"),
        (["a" * (LONGEST_TEXT + 1)], {}, "the limit is"),
    ],
    ids=["one string", "a number", "a percentage", "too long"],
)
def test_bad_input_names_the_cause(texts, options, message):
    with pytest.raises(tingfeng.TingfengError, match=message):
        load("starter:sentiment").classify(texts, **options)


def test_the_starters_are_small_and_name_their_sources(model):
    assert sum(starters.locate(f"starter:{name}").stat().st_size for name in starters.NAMES) < 20e6
    assert model.card.sources
    assert all(
        "licence" in source or "CC BY" in source or "Apache" in source for source in model.card.sources
    )

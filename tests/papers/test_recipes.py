"""Every recipe passes the same checks."""

import subprocess
import sys

import pytest

import tingfeng
from tests.support.routes import RunningRoute
from tests.support.tiny_corpora import CHINESE, THESAURUS
from tingfeng.errors import TingfengError
from tingfeng.trainer import RECIPES


def trained(recipe, task, rows, **options):
    thesaurus = THESAURUS if recipe == "cilin" else None
    return tingfeng.train(*zip(*rows, strict=True), task=task, recipe=recipe, thesaurus=thesaurus, **options)


@pytest.mark.parametrize("task", CHINESE)
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_trains_saves_explains_and_serves(recipe, task, tmp_path):
    expected = {
        "sentiment": {"我觉得服务真差劲！": "negative", "房间非常出色啊": "positive"},
        "intent": {"我想核对一下账单": "bill", "帮我把套餐注销": "cancel", "宽带怎么维修": "repair"},
    }[task]
    model = trained(recipe, task, CHINESE[task])
    model.save(tmp_path / "m.tingfeng")
    results = tingfeng.load(tmp_path / "m.tingfeng").classify(expected, explain=True)

    assert model.card.recipe == recipe
    assert results.labels == list(expected.values())
    assert list(results) == [model.classify([text], explain=True)[0] for text in expected]
    assert all(result.evidence.phrases[0].weight > 0 for result in results)
    served = RunningRoute(model=str(tmp_path / "m.tingfeng")).send(*expected).results
    assert [result["label"] for result in served] == results.labels


@pytest.mark.parametrize("recipe", RECIPES)
def test_own_words_become_terms_and_stop_words_do_not(recipe):
    # The two brands have the same runs of up to three characters, so only whole words tell them apart.
    brands = {"甲乙甲乙甲": "first", "乙甲乙甲乙": "second"}
    rows = [
        (f"{verb} {brand} {label}", label) for brand, label in brands.items() for verb in "买卖租借换退修送"
    ]
    model = trained(recipe, "intent", rows, words=brands, stopwords=["second"])
    assert model.classify(brands).labels == list(brands.values())
    assert model.classify(["first"], explain=True)[0].evidence.phrases
    if recipe != "default":  # It also has the word's stems.
        assert not model.classify(["second"], explain=True)[0].evidence.phrases


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_copes_with_a_class_that_a_fold_lacks(recipe):
    rows = [("bill", "a"), ("bill please", "a"), ("my bill", "a"), ("cancel", "b")]
    assert trained(recipe, "intent", rows).classify(["bill"]).labels == ["a"]


def test_an_unknown_recipe_lists_the_known_ones():
    with pytest.raises(TingfengError, match="Choose from: default, hmm, cascade"):
        trained("bert", "intent", CHINESE["intent"])


def test_help_lists_the_recipes_without_loading_them():
    command = [sys.executable, "-X", "importtime", "-m", "tingfeng", "train", "--help"]
    helped = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in helped.stdout for name in RECIPES)
    assert "numpy" not in helped.stderr

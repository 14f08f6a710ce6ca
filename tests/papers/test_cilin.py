from math import cos, radians
from random import Random

import pytest

from tests.support.tiny_corpora import CHINESE, THESAURUS, class_counts_of
from tingfeng import train
from tingfeng.errors import TingfengError
from tingfeng.trainer.papers.cilin import Cilin, merge_synonyms
from tingfeng.trainer.papers.thesaurus import Thesaurus
from tingfeng.trainer.selection import information_gain

TREE = Thesaurus(
    """Aa01B01= 人民 国民
    Aa01B02= 群众
    Aa01B03# 富人 穷人
    Aa01B05@ 路人
    Aa01C01= 大家
    Aa02A01= 自己
    Ab01A01= 男人
    Ac01A01= 巨人
    Ba01A01= 东西 物品
    Ba01A02= 货物 东西""".splitlines()
)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["人民", "国民"], 1),
        (["人民", "群众"], 0.958),
        (["人民", "路人"], 0.96 * cos(radians(4)) * (4 - 3 + 1) / 4),
        (["人民", "大家"], 0.9 * cos(radians(2))),
        (["人民", "自己"], 0.8 * cos(radians(2))),
        (["人民", "巨人"], 0.65 * cos(radians(3)) * (3 - 2 + 1) / 3),
        (["富人", "穷人"], 0.5),
        (["人民", "物品"], 0.1),
        (["东西", "货物"], 1),
        (["人民", "没收录"], 0),
    ],
)
def test_relatedness(words, expected):
    assert TREE.closest(words) == pytest.approx([expected] * 2, abs=5e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_closest_word_is_the_best_of_all_pairs(seed):
    random = Random(seed)
    words = [f"w{number}" for number in range(random.randint(2, 60))]
    levels = ["AB", "abc", ["01", "02", "05"], "AB", ["01", "02", "03", "04"], "=#"]
    thesaurus = Thesaurus(
        "".join(map(random.choice, levels)) + " " + " ".join(random.sample(words, 2)) for _ in range(40)
    )
    chosen = random.sample(words, random.randint(2, len(words)))
    expected = [
        max(
            (
                thesaurus.relatedness(own, sense)
                for other in set(chosen) - {word}
                for sense in thesaurus.senses(other)
                for own in thesaurus.senses(word)
            ),
            default=0,
        )
        for word in chosen
    ]
    assert thesaurus.closest(chosen) == pytest.approx(expected)


def merged_words(class_counts, thesaurus):
    features = merge_synonyms(class_counts, thesaurus).tolist()
    groups = [
        {word for word, own in zip(class_counts.words, features, strict=True) if own == feature}
        for feature in set(features)
    ]
    return [group for group in groups if len(group) > 1]


def test_only_synonyms_merge_and_never_from_line_to_line():
    class_counts = class_counts_of(["人民 国民 群众 富人 穷人"], ["东西 物品 货物"])
    assert sorted(map(sorted, merged_words(class_counts, TREE))) == [["东西", "物品"], ["人民", "国民"]]


def test_words_that_the_labels_set_against_each_other_stay_apart():
    class_counts = class_counts_of(["自豪"] * 9 + ["自得"], ["自大"] * 8 + [""] * 4)
    assert merged_words(class_counts, Thesaurus(["Ee34D01= 自豪 自得 自大"])) == [{"自豪", "自得"}]


def test_a_word_never_merges_with_its_negation():
    assert merged_words(class_counts_of(["礼貌"], ["不礼貌"]), Thesaurus(["Ee01A01= 礼貌 不礼貌"])) == []


def test_relatedness_raises_a_word_past_one_that_is_as_informative():
    class_counts = class_counts_of(["abc 人民", "abc 人民"], ["群众", "xyz"])
    gains = dict(zip(class_counts.words, information_gain(class_counts), strict=True))
    raised = dict(zip(class_counts.words, Cilin(TREE, 2).raised_weights(class_counts), strict=True))
    assert raised == pytest.approx(gains | {word: gains[word] * 1.958 for word in ("人民", "群众")}, abs=1e-3)
    assert [
        word for word, kept in zip(class_counts.words, Cilin(TREE, 3)(class_counts), strict=True) if kept < 0
    ] == ["xyz"]


def test_synonyms_get_one_answer_also_from_a_traditional_thesaurus():
    rows = [row for row in CHINESE["sentiment"] if row[1] != "neutral"]
    model = train(
        *zip(*rows, strict=True), task="sentiment", recipe="cilin", thesaurus=["Ed03A01= 出色 優秀"]
    )
    first, second, other = model.classify(["出色", "优秀", "舒服"], explain=True)
    assert first.evidence.runners_up == second.evidence.runners_up != other.evidence.runners_up


@pytest.mark.parametrize(
    ("recipe", "thesaurus", "message"),
    [
        ("cilin", None, "--thesaurus FILE"),
        ("cilin", ["", " "], "is empty"),
        ("cilin", [*THESAURUS, "高兴 开心"], "not in Cilin's format: '高兴 开心'"),
        ("cilin", ["Aa01A01="], "not in Cilin's format"),
        ("cascade", THESAURUS, "Only the recipe cilin"),
    ],
)
def test_a_wrong_thesaurus_is_explained(recipe, thesaurus, message):
    with pytest.raises(TingfengError, match=message):
        train(*zip(*CHINESE["intent"], strict=True), task="intent", recipe=recipe, thesaurus=thesaurus)

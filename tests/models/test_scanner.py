"""The compiled scanner against a plain one, written with regular expressions. Markup is in test_text.py."""

import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tingfeng.errors import TingfengError
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_sentences, split_units
from tingfeng.models.scanner.vocabulary import vocabulary_of
from tingfeng.models.scanner.watch import WatchList
from tingfeng.trainer.features.alphabet import build_alphabet

ALPHABET = replace(build_alphabet(), reads_markup=False)
HAN = "\u4e00-\u9fff"
PLAIN_UNIT = re.compile(
    rf"""
      (?P<skipped> \s+
        | (?<![a-z0-9])@(?: [a-z0-9_-]{{1,19}}+(?![{HAN}a-z0-9_-]):?
                          | [{HAN}a-z0-9_-]{{1,19}}+(?::(?=.)|(?=[\s@])) ) )
    | (?P<link>https?://|www\.)
    | (?P<long>\d(?:[ .-]?\d){{6,}})
    | \d+(?:\.\d+)* | [a-z]+(?:'[a-z]+)* | \[[{HAN}a-z]{{1,6}}\] | .
    """,
    re.VERBOSE | re.DOTALL,
)
REST_OF_LINK = re.compile("[!-~]*")
PIECES = [
    *"好不差服務务太慢了 \n,.!?。@:[]'-😡👍1379",
    *(
        "good",
        "Didn’t",
        "ＡＰＰ",
        "http://",
        "www.",
        "[怒]",
        "138",
        "0013",
        "\u200b",
        "\ufe0f",
        "\ud83d",
        "é",
    ),
]


def plain_units(text):
    """(unit, start, end) for each."""
    places = [place for place, character in enumerate(text) if ALPHABET.fold(character)]
    folded, visible = ALPHABET.fold(text).rstrip(), "".join(text[place] for place in places)
    units, position = [], 0
    while found := PLAIN_UNIT.match(folded, position):
        position = REST_OF_LINK.match(visible, position + 1).end() if found["link"] else found.end()
        if not (found["skipped"] or found["link"]):
            units.append(
                ("<number>" if found["long"] else found[0], places[found.start()], places[position - 1] + 1)
            )
    return units


def random_texts(seed, count=300):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(25))) for _ in range(count)]


def units_of(text):
    return [text[start:end] for start, end in split_units([text], ALPHABET).spans.tolist()]


@pytest.mark.parametrize("seed", range(5))
def test_units_agree_with_the_plain_scanner(seed):
    texts = random_texts(seed)
    units, key_of = split_units(texts, ALPHABET), {}
    for text, (first, end) in zip(texts, units.bounds.tolist(), strict=True):
        expected = plain_units(text)
        assert units.spans[first:end].tolist() == [[start, stop] for _, start, stop in expected], ascii(text)
        for (unit, _, _), key in zip(expected, units.keys[first:end].tolist(), strict=True):
            assert key_of.setdefault(unit, key) == key
    assert len(set(key_of.values())) == len(key_of)


@pytest.mark.parametrize("seed", range(5))
def test_matches_and_counts_agree_with_trying_every_run(seed):
    chance = random.Random(seed)
    pieces = [*"好不差慢!", "good ", "bad "]
    terms = sorted({"".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(200)})
    texts = ["".join(chance.choices(pieces, k=chance.randrange(30))) for _ in range(100)]
    number = {tuple(unit for unit, _, _ in plain_units(term)): index for index, term in enumerate(terms)}
    units, matches, counts = scan(split_units(texts, ALPHABET), vocabulary_of(split_units(terms, ALPHABET)))
    for row, text in enumerate(texts):
        plain = [unit for unit, _, _ in plain_units(text)]
        runs = [(first, end) for first in range(len(plain)) for end in range(first + 1, len(plain) + 1)]
        expected = [(number[run], a, b - a) for a, b in runs if (run := tuple(plain[a:b])) in number]
        own = slice(*matches.offsets[row : row + 2])
        found = zip(
            matches.terms[own], matches.firsts[own] - units.bounds[row, 0], matches.lengths[own], strict=True
        )
        assert sorted(found) == sorted(expected)
        own = slice(*counts.offsets[row : row + 2])
        tallied = list(zip(counts.features[own].tolist(), counts.values[own].tolist(), strict=True))
        assert sorted(tallied) == sorted(Counter(term for term, _, _ in expected).items())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("回复@小明:好[捂脸]", ["回", "复", "好", "[捂脸]"]),
        ("@小明真好", ["@", "小", "明", "真", "好"]),
        ("@小明真好\n", ["@", "小", "明", "真", "好"]),
        ("看http://a.cn/x，好", ["看", "，", "好"]),
        ("I didn’t pay 4.5", ["I", "didn’t", "pay", "4.5"]),
        ("打138 0013 8000吧", ["打", "138 0013 8000", "吧"]),
        ("👍🏻❤️", ["👍", "❤"]),
    ],
)
def test_units(text, expected):
    assert units_of(text) == expected


def test_all_long_numbers_are_one_unit():
    keys = split_units(["13800138000", "６２２２-0210-0111", "10086", "10010"], ALPHABET).keys
    assert keys[0] == keys[1]
    assert len(set(keys[1:])) == 3


def test_keys_never_change_because_model_files_hold_them():
    assert split_units(["好 good"], ALPHABET).keys.tolist() == [8164588046873513896, 14476441547357967166]


def test_sentences_end_at_stops_and_line_breaks():
    text = "真的?!😡 It cost 4.5. 好\n差"
    units, owners = split_sentences(split_units(["", text], ALPHABET), np.arange(2))
    sentences = [text[units.spans[first, 0] : units.spans[end - 1, 1]] for first, end in units.bounds]
    assert sentences == ["真的?!😡", "It cost 4.5.", "好", "差"]
    assert owners.tolist() == [1] * 4


def test_watch_words_are_folded_whole_and_found_inside_mentions():
    words, texts = (
        ["fire", "中国移动", "APP", "app", "起火"],
        ["firefox", "@中國移動 ＡＰＰ", "[起火] on FIRE"],
    )
    hits = WatchList(words, ALPHABET).find(texts)
    found = [(row, words[word], texts[row][start:end]) for row, word, start, end in zip(*hits, strict=True)]
    assert found == [
        (1, "中国移动", "中國移動"),
        (1, "APP", "ＡＰＰ"),
        (1, "app", "ＡＰＰ"),
        (2, "起火", "起火"),
        (2, "fire", "FIRE"),
    ]


def test_a_watch_word_that_cannot_match_is_refused():
    with pytest.raises(TingfengError, match="can never match"):
        WatchList(["好", "https://example.com"], ALPHABET)

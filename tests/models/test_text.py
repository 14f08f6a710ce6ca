"""What is judged of a message: its author's own words, without markup, in one spelling."""

import html
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tingfeng.models.scanner.units import split_units
from tingfeng.models.text.turns import customer_side
from tingfeng.trainer.features.alphabet import build_alphabet

ALPHABET = build_alphabet()
PLAIN = replace(ALPHABET, reads_markup=False)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def keys(text, alphabet=ALPHABET, **options):
    return split_units([text], alphabet, **options).keys.tolist()


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("I didn&#39;t, won&#x27;t, can&amp;#39;t, don&rsquo;t", "I didn't, won't, can't, don't"),
        ("a&nbsp;b &lt;静夜思&gt; &#22826;&#24046; R&amp;D &#x1F621;", "a b <静夜思> 太差 R&D 😡"),
        ('<p>很<em class="hl">差</em></p><br />bad&lt;br&gt;', "很差 bad"),
        ('好<span><img alt="[怒]" src="//a.cn/x.png" /></span>', "好[怒]"),
        ("http://a.cn/x<br>awful", "awful"),
        ("<|zh|><|NEUTRAL|><|0.00|>查<unk>话费[noise]", "查话费"),
        ("[00:01] 您好 [0ms - 900ms] 请讲 [00:00.000 --> 00:02.500] hi", "您好请讲 hi"),
        ("难吃//@官方:新品上市//@别人:好", "难吃"),
        ("转发微博//@甲://@乙 :太差了//@丙:很好", "太差了"),
        ('@小明 //<a href="/n/x">@官方</a>:新品上市', "新品上市"),
        ("[怒]//@官方:新品上市", "[怒]"),
        ("so wrong RT @shop: best day", "so wrong"),
        ("RT @a: RT @b: best day", "best day"),
        ("转发理由:难吃\n原始用户: 官方\n转发内容: 新品", "难吃"),
        ("转发理由:转发微博\n原始用户: 官方\n转发内容: 新品", "新品"),
        ("> best phone ever\n\nit broke", "it broke"),
        ("ok :) :-((( :D <333 T_T 差:( 好：）", "ok 🙂 🙁 😃 ❤ 😢 差🙁 好🙂"),
        ("[赞R][生气R]", "[赞][生气]"),
        ("haaaate woooorst goooood reaaaally sooo tooo terrrrible", "hate worst good really so too terrible"),
        (
            "#BestPurchaseEver #IHateIt #so_bad #neveragain #BBCNews",
            "#best purchase ever #i hate it #so bad #never again #bbc news",
        ),
        ("@开心小屋 太失望了", "太失望了"),
        ("回复@不吃香菜的小明:好用", "回复 好用"),
        ("@青云客服信号太差了 http://t.cn/abc", "青云客服信号太差了"),
        ("@青云掉漆 #青云#", "青云掉漆 #青云#"),
        ("@青云太差 怎么办", "青云太差 怎么办"),
        ("@青云客服手机发烫严重 什么时候修", "青云客服手机发烫严重 什么时候修"),
    ],
)
def test_a_text_is_read_as(text, read_as):
    assert keys(text) == keys(read_as, PLAIN)


@pytest.mark.parametrize(
    "text",
    [
        "AT&T & co &#; &nosuch;",
        "<District 9> <a terrible thing> 1<2 and 3>2 <3000",
        "[2018] [1/2] [5]",
        "缺点：（无） note:(1) at 10:30 ratio:dog",
        "AAA cells, www.a.com/aaa:)",
        "#whatever #hatred #glove",
        "start @home, either//or",
        "> only a quotation",
        ">_> hm\nwell",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert keys(text) == keys(text, PLAIN)


def test_watch_words_see_through_markup_and_into_quoted_posts():
    assert keys("好//@甲:起<b>火</b>&#20102;", literal=True) == keys("好//@甲:起火了", literal=True)
    assert keys("火")[0] in keys("好//@甲:起火", literal=True)


def test_offsets_point_into_the_original():
    text = "转发//@甲:didn&#39;t <b>haaate</b> #SoBad :-( [赞R]&#x1F621;"
    spans = split_units([text], ALPHABET).spans.tolist()
    expected = ["didn&#39;t", "haaate", "#", "So", "Bad", ":-(", "[赞R]", "&#x1F621;"]
    assert [text[start:end] for start, end in spans] == expected


@pytest.mark.parametrize(
    "call",
    [
        "[00:01] 客服：您好\n[00:05] 客户：查话费",
        "2026-01-05 10:00:01 客服01：您好\n2026-01-05 10:00:04 客户：查话费",
        "Agent (00:01): hello\nSpeaker 1: 查话费",
    ],
)
def test_a_turn_may_carry_a_time_or_a_number(call):
    assert customer_side([call], calls=True)[0].split() == ["查话费"]


PIECES = [
    *"好差转 \n&#;<>[]|@:/()_-=^.0139aAoRx'\u200b",
    *(
        "&amp;",
        "&#39;",
        "<br>",
        "<img alt=",
        "[赞R]",
        "//@",
        "RT @",
        "转发内容:",
        "http://",
        "ooo",
        "#So",
        "ms",
    ),
]


@seeded
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=5))
def test_units_are_in_order_inside_their_text_whatever_else_is_in_the_batch(texts):
    units = split_units(texts, ALPHABET)
    for text, (first, end) in zip(texts, units.bounds.tolist(), strict=True):
        edges = units.spans[first:end].ravel().tolist()
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
        assert units.keys[first:end].tolist() == keys(text)


@seeded
@given(st.text("好差abc'\"<>& ,😡", max_size=30))
def test_escaping_a_text_changes_nothing(text):
    assert keys(html.escape(text)) == keys(text.encode("ascii", "xmlcharrefreplace").decode()) == keys(text)


@pytest.mark.parametrize(
    "piece", ["<a ", "&amp;", "[1:", "//@", "#a", ":)", ":(1", "a", "@好 ", ">a\n", "rt ", " ", "<i alt="]
)
def test_a_long_run_of_half_finished_markup_is_read(piece):
    """A pass that went back over the run for each piece would not end within the time limit."""
    assert keys("好" + piece * 300_000 + "\n差")[0] == keys("好")[0]

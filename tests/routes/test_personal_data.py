import random

import pytest

from tingfeng.worker.routes.privacy.personal_data import mask_all


@pytest.mark.parametrize(
    "secret",
    [
        "13812345678",
        "138 1234 5678",
        "138-1234-5678",
        "１３８１２３４５６７８",
        "1 3 8 1 2 3 4 5 6 7 8",
        "8613812345678",
        "138\u200b1234\u200b5678",
        "138，1234，5678",
        "幺三八一二三四五六七八",
        "幺38一二三四5678",
        "①③⑧①②③④⑤⑥⑦⑧",
        "010-12345678",
        "415-555-2671",
        "07911 123456",
        "2027010213812345678",
        "11010519491231002X",
        "110105 19491231 002x",
        "110105491231002",
        "6222 0212 3456 7890 123",
        "4111111111111111",
        "3782 822463 10005",
        "li.lei+shop@mail.example.cn",
        "ｌｉ＠ｑｑ．ｃｏｍ",
        "li @ qq . com",
        "幺二三四五艾特qq点com",
        "li dot lei at example dot com",
        "li(at)example.org",
        "li@vip.163.com",
        "l i l e i @ q q . c o m",
        "一13812345678三",
        "202701021381234567801",
        "one three eight, one two three four, five six seven eight",
    ],
)
def test_nothing_of_it_is_left(secret):
    [masked] = mask_all([f"请联系{secret}谢谢"])
    assert (masked[:3], masked[-2:], len(masked)) == ("请联系", "谢谢", len(secret) + 5)
    assert not any(map(str.isalnum, masked[3:-2]))


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-15 10:30:00",
        "2027-01-15T13:30:05.123456+08:00",
        "2027.01.15-2027.01.20",
        "1798880464000",
        "call-20270115-0001",
        "套餐128元，流量2048M",
        "一百二十八套餐六百五十分钟",
        "请拨幺零零八六幺幺",
        "@中国移动 信号差",
        "meet at home. Then one or two more",
        "版本7.50326一切正常",
        "50% off",
    ],
)
def test_other_numbers_stay(text):
    assert mask_all([text]) == [text]


def test_a_number_given_over_several_turns():
    call = "客户：幺五零\n客服：没有了吗\n客户：九零三四\n客服：嗯\n客户：五六九一"
    assert mask_all([call]) == ["客户：***\n客服：没有了吗\n客户：****\n客服：嗯\n客户：****"]


def test_in_calls_a_piece_is_enough_but_amounts_stay():
    turns = ["四三零四", "尾号1638", "one six three eight", "扣了128元", "打10086"]
    assert mask_all(turns, calls=True) == ["****", "尾号****", "*" * 19, "扣了128元", "打10086"]


def test_any_mobile_number_in_any_mix_of_spellings():
    rng = random.Random(0)
    scripts = ["0123456789", "０１２３４５６７８９", "零幺二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖"]
    gaps = ["", "", "", " ", "-", "，", "嗯", "\n", "\u3000", "[SEP]", "\n客服：对\n客户："]
    texts = []
    for _ in range(1000):
        digits = [1, rng.randrange(3, 10), *rng.choices(range(10), k=9)]
        used = rng.sample(scripts, rng.randrange(1, 3))
        number = "".join(rng.choice(used)[digit] + rng.choice(gaps) for digit in digits)
        texts.append(rng.choice(["", "电话", "tel", "第2次 "]) + number)
    for masked in mask_all(texts):
        assert not set(masked.removeprefix("第2次")) & set("".join(scripts))


@pytest.mark.parametrize("unit", ["1", "1 ", "a@", "a@b.", "one ", "1" + " " * 999])
def test_long_repetitive_texts_finish(unit):
    text = unit * (200_000 // len(unit))
    assert len(mask_all([text])[0]) == len(text)

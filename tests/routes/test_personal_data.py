import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
        *("62345678", "6200-1234", "4155550123", "(415) 555 0123", "00852 9123 4567", "06 12 34 56 78"),
        *("1380000000", "138 0000 000", "138/0000/0000", "138.1234.5678", "138OOOO0000", "l38 1234 5678"),
        *("1️⃣3️⃣8️⃣1️⃣2️⃣3️⃣4️⃣5️⃣6️⃣7️⃣8️⃣", "❶❸❽❶❷❸❹❺❻❼❽", "𝟏𝟑𝟖𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖", "١٣٨١٢٣٤٥٦٧٨", "138🌸1234🌸5678"),
        *("幺三八八个零", "139四个8四个6", "幺三八 十二 三十四 五十六 七十八", "幺三九仨八俩六二三四"),
        *(
            "four one five triple five oh one two three",
            "one eight hundred, double five five, twenty-one forty",
        ),
        *(
            "8171 9999 2766 0000",
            "30569309025904",
            "3056 930902 5904",
            "078-05-1120",
            "110105 1949-12-31 002X",
        ),
        *("E12345678", "EA1234567", "A123456(7)", "AB987654(A)", "A123456789", "京A12345", "粤B·D1234F"),
        *(
            "wxid_k3j2h1g0f9e8",
            "123456789 at qq.com",
            "li.lei at example.com",
            "lilei#163.com",
            "lilei@gmail",
        ),
        *(
            "&#49;&#51;&#56;&#x31;2345678",
            r"\u5e7a\u4e09\u516b12345678",
            "li%40example.com",
            "li&#64;example.com",
        ),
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
        *("800-1000元", "满2000-100", "2019-2020", "共计650845.35元", "1,250,000", "$1234567", "3.141592"),
        *("20200202", "订单号：4491950", "分辨率1920*1080", "6-4, 6-7, 7-6, 2-6, 6-4", "2333333333"),
        *("138元套餐有2000分钟和1000兆", "微信支付了10000元", "wechat is terrible", "新iPhone12", "10月出生"),
        *(
            "available at amazon.com",
            "thanks @user. See you",
            "my passport expired in 2019",
            "生日快乐 2020-01-24",
        ),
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


@pytest.mark.parametrize("calls", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        *("12315", "打12345", "幺二三幺五", "扣了3000", "5G套餐199的", "1399.00元", "2024-01-15", "10:30"),
        *(
            "139、159、199、299",
            "666666666666666",
            "三十八四十八的",
            "I was charged 250 twice",
            "话费还剩 135",
        ),
    ],
)
def test_what_is_harmless_stays_in_calls_too(text, calls):
    assert mask_all([text], calls=calls) == [text]


@pytest.mark.parametrize(
    "marked",
    [
        "前面«138»中间«0000»后面«0000»",
        "开头是«138»，中间四位是«1234»，最后四位«5678»",
        "it starts with «415» and after that «555» and lastly «0123»",
        "«138»&nbsp;«0000»&amp;nbsp;«0000»",
        "<b>«138»</b><span class='a'>«1234»</span>«5678»",
        "«138»%20«1234»%20«5678»",
        "打«62345678»多问问",
        "(«0755») «8888» «8888»\n[«13812345678»]",
        "Speaker 0: «6234»\nSpeaker 1: ok\nSpeaker 0: «5678»",
        "Speaker #0: «6234»\nSpeaker #1: ok\nSpeaker #0: «5678»",
        "打折50%«62345678»",
        "电话«88888888»，2024-01-15打的",
        "座机 «6200»-«8800» 天天没人接",
        "+«1» «212» «500» «1000»",
        "[00:01] 客户：«6234»\n[00:03] 客服01：嗯\n[00:04] 客户：«5678»",
        "護照號碼：«K1234567»",
        "passport no. «C01X00T47»",
        "车牌是«沪A 88B66»",
        "my plate is «7ABC123»",
        "QQ号«12345»",
        "加我微信«lileilei»",
        "VX:«li_lei88»",
        "my WeChat ID is «lileilei»",
        "卡尾号«1638»",
        "生日是«1990年3月5日»",
        "«一九九零年三月五号»出生",
        "I was born on «March 5th, 1990».",
        "DOB «05/03/1990»",
        "客服：您的出生日期是？\n客户：«19900305»",
    ],
)
def test_only_what_is_personal_is_masked(marked):
    expected = re.sub("«(.*?)»", lambda secret: "*" * len(secret[1]), marked)
    assert mask_all([re.sub("[«»]", "", marked)]) == [expected]


@pytest.mark.parametrize(
    "unit",
    [
        *(
            "1",
            "1 ",
            "1,",
            "1.",
            "1元",
            "12a",
            "幺",
            "十",
            "2个",
            "one ",
            "o",
            "1o",
            "1" + " " * 999,
            "\n",
            "1:",
        ),
        *(
            "a@",
            "a@b.",
            "a at ",
            "a.com ",
            "微信",
            "qq1",
            "护照号\n",
            "生日",
            "京a1",
            "\\u",
            "&#",
            "<a%20",
            "\u200b1",
        ),
    ],
)
def test_long_repetitive_texts_finish(unit):
    text = "138 1234 5678 a@b.com qq 护照 生日 at " + unit * (40_000 // len(unit))
    assert len(mask_all([text], calls=True)[0]) == len(text)


PARTS = [
    *"0138 .-,:@%&;<>\\\noxl幺十个俩两元月İ²\ud83d\U0002f800",
    "double",
    "oh",
    " zeros",
    "twenty",
    "&#",
    "\\ud83d",
    "生日",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=40).map("".join), st.booleans())
def test_any_text_keeps_its_offsets(text, calls):
    [masked] = mask_all([text], calls=calls)
    assert all(new in (old, "*") for old, new in zip(text, masked, strict=True))

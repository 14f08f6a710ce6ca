"""Reading the digits in a folded text, however they are written or spoken, and what stands between them."""

import re
from collections.abc import Iterator
from string import digits
from typing import NamedTuple

from tingfeng.models.text.turns import SEPARATOR
from tingfeng.worker.routes.digits import (
    CHINESE_DIGIT,
    CHINESE_DIGITS,
    DIGIT_NAMES,
    ENGLISH_DIGIT,
    ENGLISH_DIGITS,
)
from tingfeng.worker.routes.prefilter import keyword_pairs

_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_TIMES = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4, "俩": 2, "仨": 3}
_VALUES = (
    DIGIT_NAMES
    | {name: str(value) for value, name in enumerate(_TEENS, 10)}
    | {name: str(value) for value, name in enumerate(_TENS, 2)}
    | {"o": "0", "nought": "0", "hundred": "00", "thousand": "000", "l": "1", "i": "1", "妖": "1"}
    | {"x": "0", "叉": "0"}  # An ID card's check letter.
)
_COUNTS = "23456789二两三四五六七八九"
_BEGUN_BY_ONE = "直下个次样起定共些点般切遍天本家种股边块晚如旦份张件位名场线方周年句段条只套部款大小箱包盒"
_PLAIN_UNITS = "元块兆年月日岁万亿千百米斤克吨倍楼层寸℃名例件条张台次只户多余"

DIGIT_COUNTS = {
    **dict.fromkeys((*digits, *DIGIT_NAMES, "nought", "妖", " o "), 1),
    **dict.fromkeys((*_TEENS[1:3], "teen", *_TENS, "hundred", "俩", "double"), 2),
    **dict.fromkeys(
        (*keyword_pairs(digits, "o"), "oooo", "thousand", "仨", "triple", "treble", "quadruple"), 3
    ),
    **dict.fromkeys((*keyword_pairs(keyword_pairs(_COUNTS, "个"), [*digits, *CHINESE_DIGITS]), "zeros"), 4),
    **dict.fromkeys(keyword_pairs("一两", _BEGUN_BY_ONE), -1),
    **dict.fromkeys(keyword_pairs(digits, _PLAIN_UNITS), -100),
}
"""For a `Prefilter`: about how many digits each keyword adds to a number. A unit ends one."""

_ONE = rf"\d(?!\d)|{CHINESE_DIGIT}|{ENGLISH_DIGIT}|o(?![a-z])"
_COUNTED = rf"[{_COUNTS}]个(?!一[{_BEGUN_BY_ONE}])(?:{_ONE})"
_NUMERAL = "[二三四五六七八九]?十[一二三四五六七八九]?"
_ENGLISH = (*_TEENS, *_TENS, *ENGLISH_DIGITS, "nought", "hundred", "thousand", "o")
_TOKEN = re.compile(
    rf"""(?=[\d十俩仨妖叉oilx{"".join(CHINESE_DIGITS)}]|(?<![a-z])[defhlmnqstz]) (?:
         (?P<repeated> {_COUNTED} | (?:{"|".join(_TIMES)})[ -]?(?:{_ONE}) | {ENGLISH_DIGIT}[ ]zeroe?s )
       | (?P<ordinary> (?<=[前后间尾末这那面]) [\d三四五六八] 位
                     | (?<=[百千万]) 零?(?:{_NUMERAL}|{CHINESE_DIGIT}(?!{CHINESE_DIGIT}))
                     | (?<!{CHINESE_DIGIT}) [一两] (?=[{_BEGUN_BY_ONE}])
                     | (?<![a-z]) (?:first|last|next|middle) [ ] (?:three|four|[34])
                       (?=[ ](?:digits|are|is)) )
       | (?P<numeral> {_NUMERAL} )
       | (?P<written> (?:(?!{_COUNTED})\d)++ )
       | (?P<chinese> (?:(?!{_COUNTED}|{_NUMERAL}){CHINESE_DIGIT}|妖(?=[三五七八]))++ )
       | (?P<letters> (?<=\d{{3}}|{CHINESE_DIGIT}{{3}})[x叉](?![a-z\d]) | (?<=\d{{3}}[ ])x(?![ ]?[a-z\d])
                    | (?<=\d)[oil]{{1,8}}+(?![a-z]) | (?<![a-z])(?:[oil]{{1,8}}+(?=\d)|o{{3,8}}+(?![a-z])) )
       | (?<![a-z]) (?: (?P<tens>{"|".join(_TENS)}) (?![ -](?!zero|oh){ENGLISH_DIGIT})
                      | (?P<english>{"|".join(_ENGLISH)}) )
         (?![a-z']) )""",
    re.VERBOSE,
)
_REPEATED = re.compile(rf"({'|'.join((*_TIMES, *ENGLISH_DIGITS))}|.)[个 -]?(zero|[a-z]++|.)e?s?")

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:1[0-2]|0?[1-9])", r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = "|".join(
    rf"{_YEAR}{mark}{_MONTH}{mark}{_DAY}|{_DAY}{mark}{_DAY}{mark}(?:{_YEAR}|\d\d)|\d\d{mark}{_MONTH}{mark}{_DAY}"
    for mark in ("-", "/", r"\.")
)
_TIME = r"(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?:\+\d\d:?\d\d)?"
_MOMENT = rf"(?:{_DATE})(?:[t ]?{_TIME})?|{_TIME}"
_DATE_OR_TIME = re.compile(rf"(?=\d)(?<!\d)(?<!\d[-./:])(?:{_MOMENT})(?:-(?:{_MOMENT}))?(?![-./:]?\d)")
# A speaker's tag, with any time stamp. Its digits, as in 客服01, are no part of a number.
_TAG = re.compile(
    rf"""\n [^\S\n]{{0,4}}+ (?: [\[(【] (?:{_MOMENT}) (?:[ >~-]{{1,5}}(?:{_TIME}))? [\])】] [ ]? )?
         (?: (?:(?!{CHINESE_DIGIT}|{ENGLISH_DIGIT})[^\W\d]){{1,12}}+ (?:[ ]?\#?\d\d?)? [ ]?:
           | \d:(?!\d) )?""",
    re.VERBOSE,
)

_UNIT = (
    rf"[{_PLAIN_UNITS}%个]|分(?!机)|人(?!工)|公[里斤]|小时|套(?!餐)|天(?!天)"
    r"|(?:[gmk]b?|kg|km|mah|hz|rmb|usd|yuan|dollars?|bucks|pounds|euros?|points|years?|miles|p)(?![a-z])"
)
_FILLER = (
    "[嗯恩啊呃哦噢额唉哎诶对好是的呢吧呀杠横转个]|然后|那个|就是|接着|还有|再|您说|请讲|空格|[前后]面|中间|最后"
    r"|(?:u[hm]|erm?|and|then|ok(?:ay)?|yes|yeah|right|dash|hyphen|dot|space)(?![a-z])"
)
_GAP = re.compile(
    rf"""(?P<unit> [ ]?(?:{_UNIT}).* ) | (?P<far> [^\0]*+\0.* | .*[$¥€£][ ]? )
       | (?P<dot> \. ) | (?P<tight> [-_.() ·•]{{1,3}} ) | (?P<loose> (?:\W|_|{_FILLER})++ )
       | (?P<letter> . ) | (?P<wide> (?:\s*+\S){{1,10}}+\s*+ | [\0-\x7f]{{1,30}}+ ) | .*""",
    re.VERBOSE | re.DOTALL,
)
_WIDEST_GAP = 64
_GAP_MARKS = {"unit": "u", "far": "|", "dot": ".", "tight": "-", "loose": ",", "letter": ";", "wide": "~"}


class Group(NamedTuple):
    """Digits that are written in one way, with nothing between them."""

    gap: str
    """What comes before: nothing, a dot `.`, a tight `-` or loose `,` separator, one other character `;`,
    some words `~`, the unit `u` of the previous group, or `|` for what no number crosses."""
    digits: str
    is_spoken: bool
    start: int
    end: int


def digit_groups(text: str) -> Iterator[Group]:
    """In order, without dates and times. An empty group ends them, to show the last one's unit."""
    text = _TAG.sub(lambda tag: "\n" * len(tag[0]), f"\n{text}".replace(SEPARATOR.lower(), "    \n"))[1:]
    text = _DATE_OR_TIME.sub(lambda moment: "\0" * len(moment[0]), text)
    done = None
    for token in _TOKEN.finditer(text):
        if token.lastgroup != "ordinary":
            start, end = token.span()
            gap = "|" if done is None else _gap(text, done, start)
            if token.lastgroup == "numeral":  # 十八二十八 is two numbers.
                gap = gap or ","
            is_spoken = token.lastgroup not in ("written", "letters", "numeral")
            yield Group(gap, _digits(token), is_spoken, start, end)
            done = end
    yield Group(_gap(text, done or 0, len(text)) or "|", "", False, len(text), len(text))


def _digits(token: re.Match[str]) -> str:
    kind, written = token.lastgroup, token[0]
    if kind == "written":
        return written
    if kind == "numeral":
        tens, _, ones = written.partition("十")
        return _VALUES.get(tens, "1") + _VALUES.get(ones, "0")
    if kind in ("chinese", "letters"):
        return "".join(map(_VALUES.__getitem__, written))
    if kind == "repeated" and (parts := _REPEATED.fullmatch(written)):
        count, digit = parts.groups()
        return _VALUES.get(digit, digit) * int(_TIMES.get(count) or _VALUES.get(count, count))
    return _VALUES[written] + "0" * (kind == "tens")


def _gap(text: str, start: int, end: int) -> str:
    found = start < end and _GAP.fullmatch(text, start, min(end, start + _WIDEST_GAP))
    mark = _GAP_MARKS[found.lastgroup or "far"] if found else ""
    return "|" if end - start > _WIDEST_GAP and mark != "u" else mark

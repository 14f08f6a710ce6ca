"""Personal data that is more than digits: documents, plates, accounts and birth dates."""

import re
from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase, digits

from tingfeng.worker.routes.digits import CHINESE_DIGIT, ENGLISH_DIGIT
from tingfeng.worker.routes.prefilter import keyword_pairs
from tingfeng.worker.routes.privacy import emails

Finder = Callable[[str], Iterable[tuple[int, int]]]

_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_ACCOUNTS = "微信 威信 薇信 v信 v❤ 加v 加微 微x vx wx qq 扣扣 q号 企鹅号".split()
_ACCOUNTS += "weixin wechat whatsapp telegram skype".split()
_DOCUMENTS = "护照 通行证 台胞证 回乡证 居住证 军官证 驾驶证 驾照 身份证 证件号 车牌 牌照 车架号".split()
_DOCUMENTS += "passport licence license plate hkid iban".split()
_SECRETS = "尾号,后四位,后六位,验证码,密码,ending in,ends in,last four,ssn,cvv,pin ".split(",")

# What may stand between a word such as 护照 and what it introduces.
_IS = r"(?:号码?|[账帐]号|是|为|就|叫|[^\w,。!?]|_|number|num|no\b|id\b|is\b){0,8}+"
_ASKED = rf"(?:{_IS}|(?:号码?| number)[^\d]{{0,40}}?\n[^\d\n]{{0,20}}?)"  # The answer may be the next turn.
_DIGIT = rf"(?:\d|{CHINESE_DIGIT}|{ENGLISH_DIGIT})"
_NOT_AMOUNT = r"(?![\da-z]|\.\d|[元块万])"
_CHARACTER = rf"(?:[a-z\d]|{CHINESE_DIGIT})"
_NUMERAL = r"[\d零〇幺一二三四五六七八九十]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+\.?"
_DAY = r"(?:\d\d?(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?(?:first|second|third|[a-z]{3,9}th))"
_YEAR_WORD = rf"(?:and|[a-z]{{3,7}}(?:ty|teen)\b|{ENGLISH_DIGIT})"
_YEAR = rf"(?:,? (?:\d{{4}}|'?\d\d\b|(?:nineteen|twenty|two thousand)(?:[ -]{_YEAR_WORD}){{0,3}}))"
_DATE = (
    rf"(?:{_NUMERAL}{{2,4}} ?年 ?|(?={_NUMERAL}{{1,2}} ?月 ?初?{_NUMERAL}))"
    rf"{_NUMERAL}{{1,2}} ?月(?: ?初?{_NUMERAL}{{1,3}}[日号]?)?"
    rf"|\d{{1,4}}[-/. ]\d\d?[-/. ]\d{{1,4}}|{_NUMERAL}{{6,8}}"
    rf"|(?:{_MONTH} (?:the )?{_DAY}|{_DAY} (?:of )?{_MONTH})(?![a-z\d]){_YEAR}?"
)
_HONG_KONG = r"[a-z]{1,2}\d{6} ?\([\da]\)|[1578]\d{6}\(\d\)"
_DOCUMENT = rf"(?:{_HONG_KONG}|[a-z][1289]\d{{8}}|[eg]\d{{8}}|e[a-z]\d{{7}})(?![a-z\d])"
_USER_NAME = r"(?!http)[a-z][a-z\d_-]{4,31}+"
_PLATE = rf"[{_PROVINCES}] ?[a-hj-np-z][ ·•.-]?(?=(?:[a-z]{{0,3}}{_DIGIT}){{3}})"
_PLATE += rf"{_CHARACTER}{{4}}(?:{_CHARACTER}{{1,2}}|[学警挂港澳])"
_ACCOUNT = f"(?:{'|'.join(_ACCOUNTS)})"
_IN_ID = re.compile(rf"(?<![a-z\d])(?:{_DOCUMENT}|wxid_\w{{4}})")


def id_has_identifier(id_: str) -> bool:
    return bool(_IN_ID.search(id_))


def _finder(*patterns: str) -> Finder:
    """Finds the one group that takes part in each match."""
    compiled = list(map(re.compile, patterns))
    return lambda text: (found.span(found.lastindex or 0) for p in compiled for found in p.finditer(text))


FINDERS: list[tuple[Sequence[str], Finder]] = [
    (emails.KEYWORDS, emails.email_addresses),
    (keyword_pairs(keyword_pairs(_PROVINCES, ["", " "]), ascii_lowercase), _finder(rf"({_PLATE})(?![a-z])")),
    (
        _DOCUMENTS,
        _finder(
            rf"(?:{'|'.join(_DOCUMENTS)}){_ASKED}(?<![a-z\d])"
            rf"((?:[{_PROVINCES}]|[a-z]{{1,3}}[ ·-])?(?=(?:[a-z ]{{0,5}}{_DIGIT}){{2}})"
            rf"(?:{_CHARACTER}{{5,34}}+|[a-z]{{0,3}}\d{{1,4}}+[ -]?[a-z]{{3}}|(?<=[a-z][ -])\d{{3,4}}))"
            rf"{_NOT_AMOUNT}(?![-/]\d)"
        ),
    ),
    (
        _ACCOUNTS,
        _finder(
            r"(wxid_[a-z\d_]{4,30})",
            rf"{_ACCOUNT}(?:群|同号)?{_ASKED}"
            rf"((?=[a-z]{{0,30}}+[\d_-]){_USER_NAME}|{_DIGIT}{{5,12}}+{_NOT_AMOUNT})",
            # A name of letters alone could be any word, so it needs more of an introduction.
            rf"(?:{_ACCOUNT}(?:号|是|\"? ?:|[ _]?id\b)|[加我的]{_ACCOUNT}|加v|my {_ACCOUNT} is)"
            rf"{_IS}({_USER_NAME})",
        ),
    ),
    (
        _SECRETS,
        _finder(
            rf"(?:{'|'.join(_SECRETS)})(?: ?digits)?{_IS}({_DIGIT}(?:[ -]?{_DIGIT}){{2,8}}+x?){_NOT_AMOUNT}"
        ),
    ),
    (
        ["生日", "出生", "生于", "日生", "号生", "月生", "birth", "born", "dob", "d.o.b"],
        _finder(
            rf"(?:(?:生日|出生|生于|\bborn|birthday)(?:[是为在于 :(\"]|on|in|is){{0,6}}+"
            rf"|(?:出生(?:日期|年月|时间)|生日是?(?:多少|哪|什么|几)|of.birth|birth.?date|\bd\.?o\.?b\b)"
            rf"[^\d]{{0,40}}?)({_DATE})",
            rf"(?={_NUMERAL})({_DATE})(?:出生|生[的人,。]|生\Z)",
        ),
    ),
    (keyword_pairs(digits, ["(", " ("]), _finder(rf"(?<![a-z\d])({_HONG_KONG})")),
]
"""Each gives starts and ends in a folded text, and is worth running only where one of its keywords is."""

lettered_numbers = _finder(
    rf"(?<![a-z\d])({_DOCUMENT})",
    r"(?<!\d)(\d{6}\W{0,2}(?:19|20)\d\d[-/.年]\d\d[-/.月]\d\d日?\W{0,2}\d{3}[\dx])",
)
"""Passports and ID cards that letters or a date are part of."""
